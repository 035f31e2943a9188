// Works out the values that relative what-ifs and scenarios lead to.
#include "runtime/session/adjustments.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/engine/storage/specs.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

// In the order of `Adjustment`.
constexpr std::string_view kAdjustmentSigns = "=+-*/";

double parsed_number(const std::string& text) {
  double number = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

int decimal_exponent(double number) {
  const std::string text = fmt::format("{:e}", number);
  return static_cast<int>(parsed_number(text.substr(text.find_first_of("+-", 1) + 1))) *
         (text.find("e-") == text.npos ? 1 : -1);
}

// 110 for 100 * 1.1, as it is on paper. `largest` is the greatest number that went into it.
double as_on_paper(double number, double largest) {
  constexpr int kSoundDigits = 15;
  constexpr int kTypedDigits = 12;
  if (!std::isfinite(largest) || !std::isfinite(number) || number == std::trunc(number))
    return number;
  const int exponent = decimal_exponent(std::max(largest, std::abs(number)));
  const auto rounded = [&](int digits) {
    return parsed_number(fmt::format("{:.{}f}", number, std::max(digits - 1 - exponent, 0)));
  };
  return exponent < kTypedDigits && rounded(kSoundDigits) == rounded(kTypedDigits)
             ? rounded(kTypedDigits) + 0.0
             : number;
}

double combined(Adjustment adjustment, double number, double amount) {
  if (adjustment == Adjustment::Multiply) return as_on_paper(number * amount, 0);
  if (adjustment == Adjustment::Divide) return as_on_paper(number / amount, 0);
  return as_on_paper(adjustment == Adjustment::Add ? number + amount : number - amount,
                     std::max(std::abs(number), std::abs(amount)));
}

Error refused_edit(const KnobEdit& edit, std::string message, std::string help) {
  Diagnostic problem = error(std::move(message));
  if (edit.span) {
    problem.at(edit.span);
  } else {
    problem.in_data(edit.place);
  }
  return Error(problem.suggest(std::move(help)));
}

// Moves the point, since multiplying by 100 would round.
std::string percent_text(double fraction) {
  std::string text = fmt::format("{}", fraction);
  if (const size_t e = text.find('e'); e != text.npos)
    return fmt::format("{}e{}%", text.substr(0, e),
                       decimal_exponent(parsed_number("1" + text.substr(e))) + 2);
  const size_t point = std::min(text.find('.'), text.size());
  std::erase(text, '.');
  text.resize(std::max(text.size(), point + 2), '0');
  if (text.size() > point + 2) text.insert(point + 2, ".");
  const size_t first = fraction < 0 ? 1 : 0;
  while (text[first] == '0' && first + 1 < text.size() && text[first + 1] != '.')
    text.erase(first, 1);
  return text + '%';
}

void collect_edits(const Scenario& scenario, const Value& effects, std::vector<KnobEdit>& edits) {
  if (effects.is<List>()) {
    for (const Value& turn : effects.as<List>()) collect_edits(scenario, turn, edits);
  }
  if (!effects.is<Record>()) return;
  const auto& fields = effects.as<Record>();
  if (fields[0].name != kChangeField) {
    for (const Field& field : fields) collect_edits(scenario, field.value, edits);
  } else if (fields[1].value.is<std::string>()) {
    const ScenarioChange& change =
        scenario.changes[static_cast<size_t>(fields[0].value.as<double>())];
    edits.push_back({.knob = {change.param, {change.column, fields[1].value.as<std::string>()}},
                     .adjustment = change.adjustment,
                     .amount = fields[2].value,
                     .span = change.span,
                     .place = change.span.place(),
                     .skips_missing = true});
    Value& amount = edits.back().amount;
    if (amount.is<double>()) amount = as_on_paper(amount.as<double>(), 0);
  }
}

}  // namespace

Adjusted parse_adjusted(std::string_view text) {
  const auto unpadded = [](std::string_view name) {
    return name.substr(0, name.find_last_not_of(" \t") + 1);
  };
  text = unpadded(text);
  const size_t sign = text.size() < 2 ? text.npos : kAdjustmentSigns.find(text.back(), 1);
  if (sign == text.npos) return {text};
  return {unpadded(text.substr(0, text.size() - 1)), static_cast<Adjustment>(sign)};
}

std::string name_of(const Model& model, const Knob& knob) {
  if (knob.param >= 0) return model.params[knob.param].name;
  return fmt::format("{}.{}.{}", model.tables[knob.cell.column.table].name, knob.cell.key,
                     model[knob.cell.column].name);
}

ColumnSpec amount_spec(const Model& model, const Knob& knob, Adjustment adjustment,
                       std::string_view typed, const std::string& place) {
  ColumnSpec spec = knob.param >= 0 ? spec_of(model, model.params[knob.param])
                                    : spec_of(model, model[knob.cell.column]);
  if (adjustment == Adjustment::Set) return spec;
  const Type& type = type_of(model, knob);
  const bool adds = adjustment == Adjustment::Add || adjustment == Adjustment::Subtract;
  if (!type.is(TypeKind::Number) && !(adds && type.is(TypeKind::Dice))) {
    throw Error(error(fmt::format("`{}=` changes a number, but `{}` is {}",
                                  kAdjustmentSigns[static_cast<size_t>(adjustment)],
                                  name_of(model, knob), type.description()))
                    .in_data(place)
                    .suggest("give it a new value with `=`"));
  }
  if (!adds) {
    const bool is_percent = typed.find('%') != typed.npos;
    return spec_of(
        model, Definition{.name = spec.name,
                          .type = Type::number({}, is_percent ? Flavor::Percent : Flavor::Plain)});
  }
  if (spec.kind != CellKind::Percent) spec.kind = CellKind::Number;
  spec.range.reset();
  spec.optional = false;
  return spec;
}

Value adjusted_value(const Model& model, const KnobEdit& edit, const Value& value) {
  if (edit.adjustment == Adjustment::Set || edit.amount.is<Missing>()) return edit.amount;
  const double amount = edit.amount.as<double>();
  if (value.is<double>()) return combined(edit.adjustment, value.as<double>(), amount);
  if (value.is<Dice>()) {
    Dice dice = value.as<Dice>();
    dice.bonus = combined(edit.adjustment, dice.bonus, amount);
    return dice;
  }
  if (edit.skips_missing) return value;
  throw refused_edit(
      edit,
      fmt::format("`{}` is missing, so there is nothing to change", name_of(model, edit.knob)),
      "give it a value with `=`");
}

Value accepted_value(const Model& model, const KnobEdit& edit, const Value& value) {
  if (!value.is<double>()) return value;
  const double number = value.as<double>();
  const Knob& knob = edit.knob;
  const Type& type = type_of(model, knob);
  if (!type.is(TypeKind::Number)) return value;
  Format format = type.format();
  format.decimals.reset();
  const auto refused = [&](const std::string& rule, std::string help) {
    return refused_edit(edit,
                        fmt::format("this would make `{}` {}, but it must be {}",
                                    name_of(model, knob), show_value(value, format), rule),
                        std::move(help));
  };
  if (std::isnan(number) || (std::isinf(number) && edit.adjustment == Adjustment::Divide)) {
    throw refused_edit(edit, fmt::format("this leaves `{}` without a number", name_of(model, knob)),
                       "look for a division by 0, or for `inf`");
  }
  if (type.flavor == Flavor::Int && (number != std::trunc(number) || std::isinf(number)))
    throw refused("a whole number", "a `scenario` can round it, as in `u.hp = round(u.hp * 1.25)`");
  const auto& range =
      (knob.param >= 0 ? model.params[knob.param].knob : model[knob.cell.column].knob).range;
  if (range && (number < range->low || number > range->high)) {
    throw refused(fmt::format("between {} and {}", show_value(range->low, format),
                              show_value(range->high, format)),
                  "a `scenario` can keep it there with `clamp`");
  }
  return number + 0.0;
}

std::string knob_text(const Value& value, const Type& type) {
  if (value.is<Dice>()) return exact_dice(value.as<Dice>());
  if (value.is<List>()) {
    std::vector<std::string> items;
    for (const Value& item : value.as<List>()) items.push_back(knob_text(item, type.item()));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (!value.is<double>()) return show_value(value, {});
  const double number = value.as<double>();
  return type.flavor == Flavor::Percent && std::isfinite(number) ? percent_text(number)
                                                                 : fmt::format("{}", number);
}

const Scenario& scenario_named(const Model& model, std::string_view name) {
  std::vector<std::string> names;
  for (const Scenario& scenario : model.scenarios) {
    if (scenario.name == name) return scenario;
    names.push_back(scenario.name);
  }
  throw Error(error(fmt::format("there is no scenario `{}`", printable(name)))
                  .suggest(names.empty()
                               ? "the rules have none; write one as `scenario hard { bounty -= 2 }`"
                               : name_help(name, names, "the scenarios")));
}

std::vector<KnobEdit> edits_of(const Scenario& scenario, const Value& effects) {
  std::vector<KnobEdit> edits;
  collect_edits(scenario, effects, edits);
  return edits;
}

}  // namespace tare
