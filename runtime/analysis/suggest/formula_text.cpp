// The search scales each quantity by its typical value, which a rate or a growth here takes back
// out.
#include "runtime/analysis/suggest/formula_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/check/names.h"
#include "compiler/kernel/portable_math.h"
#include "support/values/value_text.h"

namespace tare::suggest {
namespace {

constexpr int kDigitsShown = 3;

class FormulaWriter {
 public:
  FormulaWriter(const Model& model, const Readings& readings, const std::string& row,
                FreshNames& names)
      : readings_(readings), target_(model[readings.target]), row_(row), names_(names) {}

  WrittenFormula write(const Pricing& pricing) {
    for (size_t at = 0; at < pricing.form.size(); ++at) {
      const Piece& piece = pricing.form[at];
      std::vector<double> params = pricing.params[at];
      if (!piece.is_amount()) {
        made_.factors.push_back(piece.has_levels() ? levels(piece, params)
                                                   : factor(piece, params[0]));
        continue;
      }
      const bool subtracts = row_.empty() && at > 0 && !piece.has_levels() && params[0] < 0;
      if (subtracts) params[0] = -params[0];
      const char* sign = at == 0 ? "" : subtracts ? "- " : "+ ";
      made_.amounts.push_back(sign +
                              (piece.has_levels() ? levels(piece, params) : amount(piece, params)));
    }
    return std::move(made_);
  }

 private:
  std::string param(const std::string& name, double value, Measure measure = {},
                    int digits = kDigitsShown) {
    if (row_.empty()) return exact_number(with_digits(value, digits));
    return made_.params.emplace_back(WrittenParam{names_.take(name), value, std::move(measure)})
        .name;
  }

  bool is_flag(const Quantity& quantity) const {
    return readings_.roster.stats[quantity.over.front()].is_flag;
  }

  std::string condition(const Quantity& flag) const {
    const std::string text = spelled(flag);
    return text.starts_with('(') ? text.substr(1, text.size() - 2) : text;
  }

  std::string stem(const Quantity& quantity) const {
    if (quantity.is_sum && quantity.size() > 2) return "total";
    std::string name;
    for (const int stat : quantity.over)
      name += (name.empty() ? "" : quantity.is_sum ? "_and_" : "_") + readings_.stats[stat].stem();
    for (const int stat : quantity.under) name += "_per_" + readings_.stats[stat].stem();
    return name;
  }

  std::string spelled(const Quantity& quantity) const {
    std::string text;
    for (const int stat : quantity.over)
      text += (text.empty()      ? ""
               : quantity.is_sum ? " + "
                                 : " * ") +
              readings_.stats[stat].spelled(row_);
    for (const int stat : quantity.under) text += " / " + readings_.stats[stat].spelled(row_);
    return quantity.is_sum ? '(' + text + ')' : text;
  }

  // A plain number, as an operand of `^`.
  std::string scaled(const Quantity& quantity, double scale, const std::string& lead = "") const {
    const Measure measure = row_.empty() ? Measure() : readings_.measure_of(quantity);
    if (scale != 1 || !measure.is_plain())
      return fmt::format("({}{} / {})", lead, spelled(quantity), amount_text(scale, measure));
    const bool stands_alone = lead.empty() && (quantity.size() == 1 || quantity.is_sum);
    return stands_alone ? spelled(quantity) : fmt::format("({}{})", lead, spelled(quantity));
  }

  std::string amount(const Piece& piece, std::span<const double> params) {
    const Measure& money = target_.type.measure;
    if (piece.kind == PieceKind::Base) return param("base_" + target_.name, params[0], money);
    const Quantity& quantity = piece.quantity;
    const std::string name = stem(quantity);
    const double typical = readings_.roster.typical(quantity);
    if (is_flag(quantity))
      return fmt::format("(if {} then {} else 0)", condition(quantity),
                         param(name + "_fee", params[0], money));
    if (piece.kind == PieceKind::Rate) {
      return fmt::format(
          "{} * {}",
          param(name + "_rate", params[0] / typical, money / readings_.measure_of(quantity)),
          spelled(quantity));
    }
    const std::string size = param(name + "_fee", params[0], money);
    return fmt::format("{} * {} ^ {}", size, scaled(quantity, typical),
                       param(name + "_power", params[1]));
  }

  std::string factor(const Piece& piece, double value) {
    const Quantity& quantity = piece.quantity;
    const std::string name = stem(quantity);
    const double typical = readings_.roster.typical(quantity);
    if (is_flag(quantity))
      return fmt::format("(if {} then {} else 1)", condition(quantity),
                         param(name + "_factor", portable::exp(value)));
    if (piece.kind == PieceKind::Power) {
      return fmt::format(
          "{} ^ {}",
          scaled(quantity, typical, readings_.roster.may_be_zero(quantity) ? "1 + " : ""),
          param(name + "_power", value));
    }
    const double step = portable::pow(10, std::floor(portable::log10(typical) + 1e-9));
    return fmt::format(
        "{} ^ {}",
        param(name + "_growth", portable::exp(value * step / typical), {}, kDigitsShown + 1),
        scaled(quantity, step));
  }

  std::string levels(const Piece& piece, std::span<const double> params) {
    const Reading& reading = readings_.groupings[piece.grouping];
    const bool adds = piece.is_amount();
    WrittenLevels table{.name = reading.stem() + (adds ? "_worths" : "_factors"),
                        .column = reading.path,
                        .param = adds ? "worth" : "factor",
                        .neutral = adds ? 0.0 : 1.0,
                        .measure = adds ? target_.type.measure : Measure()};
    table.name = names_.take(table.name);
    for (size_t level = 0; level < params.size(); ++level) {
      if (params[level] != 0)
        table.values.emplace_back(readings_.levels[piece.grouping][level],
                                  adds ? params[level] : portable::exp(params[level]));
    }
    const char* total = adds ? "sum" : "product";
    const std::string cell = reading.spelled(row_);
    std::string text;
    if (row_.empty()) {
      text = fmt::format("{}({})", table.param, reading.path);
      if (reading.is_list) text = fmt::format("{}({}({}))", total, table.param, reading.path);
    } else if (reading.is_list) {
      text = fmt::format("{}(find({}, {}).{} for one in {})", total, table.name,
                         reading.item_key("one"), table.param, cell);
    } else {
      text = fmt::format("(find({}, {}).{} ?? {})", table.name, cell, table.param, table.neutral);
    }
    made_.tables.push_back(std::move(table));
    return text;
  }

  const Readings& readings_;
  const Column& target_;
  const std::string& row_;
  FreshNames& names_;
  WrittenFormula made_;
};

}  // namespace

FreshNames::FreshNames(const Model& model) {
  for (const auto* names : {&model.names->value_names, &model.names->function_names}) {
    for (const auto& [name, declared] : *names) taken_.insert(name);
  }
  // Inside a table, a column and a value of one name are an error.
  for (const Table& table : model.tables) {
    for (const Column& column : table.columns) taken_.insert(column.name);
  }
}

std::string FreshNames::take(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = fmt::format("{}_{}", wanted, number);
  return name;
}

std::string WrittenFormula::joined(const std::string& gap) const {
  std::string text = fmt::format("{}", fmt::join(amounts, gap));
  if (amounts.size() > 1 && !factors.empty()) text = '(' + text + ')';
  for (const std::string& factor : factors) text += fmt::format("{}* {}", gap, factor);
  return text;
}

WrittenFormula write_formula(const Model& model, const Readings& readings, const Pricing& pricing,
                             const std::string& row, FreshNames& names) {
  return FormulaWriter(model, readings, row, names).write(pricing);
}

}  // namespace tare::suggest
