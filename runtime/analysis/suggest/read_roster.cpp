// Turns each column of a table into stats or a grouping, or says why it is of no use.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/names.h"
#include "runtime/analysis/suggest/dependence.h"
#include "runtime/analysis/suggest/readings.h"
#include "runtime/analysis/suggest/search/shortlist.h"
#include "runtime/session/tables.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::suggest {
namespace {

using Way = Reading::Way;

// With a greater share of rows that cost nothing, 0 is a price like any other.
constexpr double kMostFreeShare = 0.2;
constexpr const char* kNoReason = "";
constexpr const char* kAllAlike = "it is the same in nearly every row";

// Of the measures, columns and values of the file.
std::vector<Measure> measures_in_use(const Model& model) {
  std::vector<Measure> known(1);
  for (const auto& declared : model.names->measures) {
    if (declared) known.push_back(declared->measure);
  }
  for (const Table& table : model.tables) {
    for (const Column& column : table.columns) known.push_back(column.type.measure);
  }
  for (const Definition& let : model.lets) known.push_back(let.type.measure);
  return known;
}

// Only like measures add up. Several combine only to one that the file has a use for, or to so much
// of one in a second.
std::function<bool(const Quantity&)> sense_of(const Model& model, const Readings& readings) {
  return [known = measures_in_use(model),
          named = Readings{.stats = readings.stats}](const Quantity& quantity) {
    const Measure whole = named.measure_of(quantity);
    if (quantity.is_sum)
      return std::ranges::all_of(quantity.over,
                                 [&](int stat) { return named.stats[stat].measure == whole; });
    const auto is_measured = [&](int stat) { return !named.stats[stat].measure.is_plain(); };
    if (std::ranges::count_if(quantity.over, is_measured) +
            std::ranges::count_if(quantity.under, is_measured) <
        2)
      return true;
    return std::ranges::count(known, whole) > 0 ||
           std::ranges::count(known, whole * Measure::base("s")) > 0;
  };
}

class RosterReader {
 public:
  RosterReader(Evaluation& evaluation, ColumnId target)
      : evaluation_(evaluation),
        model_(evaluation.model()),
        table_(model_.tables[target.table]),
        made_{target} {}

  Readings read(std::span<const std::string> wanted) {
    read_costs();
    std::set<int> chosen;
    for (const std::string& name : wanted) chosen.insert(column_named(table_, name));
    for (column_ = 0; column_ < std::ssize(table_.columns); ++column_) {
      const Column& column = table_.columns[column_];
      const bool is_wanted = chosen.contains(column_);
      if (!is_wanted && (!wanted.empty() || column_ == made_.target.column || names_rows(column)))
        continue;
      const bool is_circular = rests_on(model_, {made_.target.table, column_}, made_.target);
      if (is_wanted && is_circular) throw Error(circular(column));
      const std::string reason =
          is_circular ? fmt::format("it depends on `{}`", target().name) : attempt(column);
      if (!reason.empty()) made_.left_out.push_back({column.name, reason});
    }
    made_.roster.makes_sense = sense_of(model_, made_);
    return std::move(made_);
  }

 private:
  const Column& target() const { return model_[made_.target]; }

  bool names_rows(const Column& column) const {
    if (column.name == "id" || (column.name == "name" && column.type.is(TypeKind::Text)))
      return true;
    return column.key && table_.keys.size() == 1 && column.type.is_textual();
  }

  Diagnostic circular(const Column& column) const {
    return error(&column == &target()
                     ? fmt::format("`{}` cannot be priced from itself", column.name)
                     : fmt::format("`{0}` cannot be priced from `{1}`, which depends on `{0}`",
                                   target().name, column.name))
        .at(column.span)
        .suggest("leave it out of the columns to use");
  }

  // Numbers come in base measures.
  List values_of(const std::string& formula) {
    const auto list = evaluation_.compile(fmt::format("[{} for row in {}]", formula, table_.name));
    List values = evaluation_.evaluate(list).value.as<List>();
    for (Value& value : values) {
      if (value.is<double>()) value = list->expr->type.item().size.to_base(value.as<double>());
    }
    return values;
  }

  void read_costs() {
    if (evaluation_.evaluate(fmt::format("count({})", table_.name)).value.as<double>() >
        limits::kFittedRows) {
      throw Error(
          error(
              fmt::format("`{}` has more than {} rows, which is too many to suggest a formula from",
                          table_.name, with_commas(limits::kFittedRows)))
              .at(table_.span)
              .suggest("keep some of them with `where`"));
    }
    Roster& roster = made_.roster;
    constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();
    for (const Value& cost : values_of("row." + target().name)) {
      made_.is_blank.push_back(cost.is<Missing>());
      const bool is_endless = cost.is<double>() && std::isinf(cost.as<double>());
      made_.endless_rows += is_endless ? 1 : 0;
      roster.costs.push_back(cost.is<Missing>() || is_endless ? kUnknown : cost.as<double>());
    }
    const size_t known = roster.rows_with_costs().size();
    const auto free = static_cast<size_t>(std::ranges::count(roster.costs, 0.0));
    if (known < kLeastRows) {
      throw Error(
          error(fmt::format("`{}.{}` has a value in {}, which is too few to find a formula from",
                            table_.name, target().name,
                            counted(static_cast<int64_t>(known), "row")))
              .at(target().span)
              .suggest(fmt::format(
                  "fill in at least {}, or write a formula and let a `fit` find its params",
                  kLeastRows)));
    }
    if (free == known) {
      throw Error(error(fmt::format("`{}.{}` is 0 in every row, so there is no formula to find",
                                    table_.name, target().name))
                      .at(target().span)
                      .suggest("give some rows their real value, and leave the others blank"));
    }
    roster.by_ratio = std::ranges::none_of(roster.costs, [](double cost) { return cost < 0; }) &&
                      static_cast<double>(free) <= kMostFreeShare * static_cast<double>(known) &&
                      known - free >= kLeastRows;
    if (!roster.by_ratio) return;
    made_.free_rows = static_cast<int64_t>(free);
    std::ranges::replace(roster.costs, 0.0, kUnknown);
  }

  std::string attempt(const Column& column) {
    try {
      return add(column.name, column.type);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& failure) {
      return failure.diagnostics().front().message;
    }
  }

  // These give the reason if nothing was added.
  std::string add(const std::string& path, const Type& type) {
    if (type.runs != Runs::None) return "it holds the runs of a sim";
    switch (type.kind) {
      case TypeKind::Number:
        return add_number({path, Way::Plain, {}, type.measure}, type.optional);
      case TypeKind::Dice:
        return add_number({path, Way::Mean, {}, type.measure}, type.optional);
      case TypeKind::Bool:
        return add_stat({path, Way::Plain, type.optional ? Value(false) : Value()});
      case TypeKind::Text:
      case TypeKind::Choice:
        return add_grouping({path});
      case TypeKind::Row:
        return add_reference(path, type);
      case TypeKind::List:
        return add_list(path, type);
      default:
        return "a price cannot be made of " + type.description();
    }
  }

  // A blank may mean none or unknown, and may itself say something.
  std::string add_number(Reading reading, bool may_be_blank) {
    if (!may_be_blank) return add_stat(reading);
    std::vector<double> given;
    const List cells = values_of(reading.spelled("row"));
    for (const Value& cell : cells) {
      if (cell.is<double>()) given.push_back(cell.as<double>());
    }
    if (given.empty()) return "it is blank in every row";
    const size_t before = made_.stats.size();
    const double usual = with_digits(median_of(given), 2);
    const bool has_blanks = given.size() < cells.size();
    reading.blank = has_blanks ? 0.0 : usual;
    const std::string reason = add_stat(reading);
    if (has_blanks) {
      reading.blank = usual;
      if (usual != 0 && std::isfinite(usual)) add_stat(reading);
      add_stat({reading.path, Way::Present});
    }
    return made_.stats.size() > before && reason == kAllAlike ? kNoReason : reason;
  }

  std::string add_stat(const Reading& reading) {
    Stat stat{.column = column_};
    for (const Value& value : values_of(reading.spelled("row"))) {
      stat.is_flag = value.is<bool>();
      stat.values.push_back(stat.is_flag ? (value.as<bool>() ? 1 : 0) : value.as<double>());
      if (!std::isfinite(stat.values.back())) return "it is infinite in some row";
    }
    std::vector<double> seen;
    for (const size_t row : made_.roster.rows_with_costs()) seen.push_back(stat.values[row]);
    // One odd row would be fitted exactly, which says nothing.
    if (std::ranges::count(seen, median_of(seen)) + 1 >= std::ssize(seen)) return kAllAlike;
    size_up(stat);
    made_.roster.stats.push_back(std::move(stat));
    made_.stats.push_back(reading);
    return kNoReason;
  }

  std::string add_reference(const std::string& path, const Type& type) {
    const size_t before = made_.stats.size();
    const std::string reason = add_grouping({path, Way::AsText});
    const std::vector<Column>& columns = model_.tables[type.table].columns;
    for (ColumnId id{type.table, 0};
         type.table != made_.target.table && id.column < std::ssize(columns); ++id.column) {
      const Type& inner = model_[id].type;
      const bool is_stat =
          inner.is(TypeKind::Number) || inner.is(TypeKind::Dice) || inner.is(TypeKind::Bool);
      if (is_stat && model_[id].name != "id" && !rests_on(model_, id, made_.target))
        add(path + '.' + model_[id].name, inner.or_missing(type.optional));
    }
    return made_.stats.size() > before ? kNoReason : reason;
  }

  std::string add_list(const std::string& path, const Type& type) {
    const Type& item = type.item();
    const Value none = type.optional ? Value(0.0) : Value();
    if (item.is(TypeKind::Number)) return add_stat({path, Way::Sum, none, item.measure});
    if (!item.is_textual() && !item.is(TypeKind::Row))
      return "a price cannot be made of " + type.description();
    const std::string reason = add_grouping({.path = path,
                                             .way = item.is_textual() ? Way::Plain : Way::AsText,
                                             .blank = type.optional ? Value(List()) : Value(),
                                             .is_list = true});
    return add_stat({path, Way::Count, none}).empty() ? kNoReason : reason;
  }

  std::string add_grouping(const Reading& reading) {
    const std::string cell = reading.spelled("row");
    Grouping grouping{.column = column_};
    std::map<std::string, int> numbers;
    std::vector<std::string> levels;
    for (const Value& value : values_of(
             reading.is_list ? fmt::format("[{} for one in {}]", reading.item_key("one"), cell)
                             : cell)) {
      std::vector<int>& own = grouping.of_row.emplace_back();
      for (const Value& item : reading.is_list ? value.as<List>() : List{value}) {
        if (!item.is<std::string>()) continue;
        const auto& text = item.as<std::string>();
        // A rule file could not spell every character.
        if (text.empty() || printable(text) != text) continue;
        const auto [known, is_new] = numbers.emplace(text, static_cast<int>(levels.size()));
        if (is_new) levels.push_back(text);
        own.push_back(known->second);
      }
    }
    grouping.levels = levels.size();
    grouping.is_list = reading.is_list;
    if (levels_with_params(grouping, made_.roster.rows_with_costs()).empty())
      return levels.size() < 2 ? kAllAlike : "too few rows share any of its values";
    made_.roster.groupings.push_back(std::move(grouping));
    made_.groupings.push_back(reading);
    made_.levels.push_back(std::move(levels));
    return kNoReason;
  }

  Evaluation& evaluation_;
  const Model& model_;
  const Table& table_;
  Readings made_;
  int column_ = 0;
};

}  // namespace

Readings read_roster(Evaluation& evaluation, ColumnId target, std::span<const std::string> wanted) {
  return RosterReader(evaluation, target).read(wanted);
}

}  // namespace tare::suggest
