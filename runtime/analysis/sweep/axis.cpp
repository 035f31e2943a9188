// Reads lists and ranges of values, and picks values for a knob that was given none.
#include "runtime/analysis/sweep/axis.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/kernel/portable_math.h"
#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/engine/storage/specs.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/tables/read_table.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare {
namespace {

constexpr double kOnePercent = 0.01;
// How much of a step float noise may take off a range without its last value being lost.
constexpr double kStepSlack = 1e-9;
constexpr int kTrustedDigits = 15;

bool holds_a_number(const ColumnSpec& spec) {
  return !spec.list && !spec.reference &&
         (spec.kind == CellKind::Number || spec.kind == CellKind::Int ||
          spec.kind == CellKind::Percent);
}

// The number as it would have been typed, among others as large as `largest`: 0.3 for 3 * 0.1.
double without_drift(double number, double largest) {
  const int places = kTrustedDigits - 1 - static_cast<int>(std::floor(portable::log10(largest)));
  const std::string text = fmt::format("{:.{}f}", number, std::max(places, 0));
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number == 0 ? 0 : number;
}

class ValuesReader {
 public:
  ValuesReader(ColumnSpec spec, std::string name, Controls controls)
      : spec_(std::move(spec)), name_(std::move(name)), place_(vary_argument(controls, name_)) {}

  std::vector<Value> read(std::string_view text) && {
    for (size_t begin = 0; begin <= text.size();) {
      const size_t end = std::min(text.find(',', begin), text.size());
      if (begin > 0 && holds_a_number(spec_)) refuse_thousands(text, begin);
      read_item(text.substr(begin, end - begin));
      begin = end + 1;
    }
    return std::move(values_);
  }

 private:
  // The spare zero of `1,000` shows that its comma does not part two values.
  void refuse_thousands(std::string_view text, size_t item) const {
    const auto is_digit = [&](size_t at) {
      return at < text.size() && text[at] >= '0' && text[at] <= '9';
    };
    if (!is_digit(item - 2) || !is_digit(item + 1) || text[item] != '0') return;
    throw Error(error(fmt::format("a comma in `{}` may mark thousands, or part two values", text))
                    .in_data(place_)
                    .suggest("write each number without commas, as in `1000,2000`"));
  }

  void read_item(std::string_view item) {
    if (item.find_first_not_of(' ') == std::string_view::npos) {
      throw Error(error(fmt::format("a value is missing in `{}`", place_))
                      .suggest("write values as `1,2,4`, `1..10` or `0.5..2:0.25`"));
    }
    if (holds_a_number(spec_) && item.find("..") != std::string_view::npos) {
      read_range(item);
    } else {
      values_.push_back(read_value(spec_, item, place_));
    }
  }

  double finite_number(const ColumnSpec& spec, std::string_view part,
                       std::string_view range) const {
    if (!part.empty() && part.find("..") == std::string_view::npos) {
      const Value value = read_value(spec, part, place_);
      if (value.is<double>() && std::isfinite(value.as<double>())) return value.as<double>();
    }
    throw unreadable(range);
  }

  Error unreadable(std::string_view range) const {
    return Error(error(fmt::format("cannot read the range `{}` for `{}`", range, name_))
                     .suggest("give the first number, the last and the step, as in `0.5..2:0.25`"));
  }

  double step_of(std::string_view range, double length) const {
    const size_t colon = range.find(':');
    if (colon == std::string_view::npos) {
      const double usual = spec_.kind == CellKind::Percent ? kOnePercent : 1;
      if (length == 0 || length / usual + kStepSlack >= 1) return usual;
      throw Error(error(fmt::format("the range `{}` is too short to go without a step", range))
                      .suggest("add one after a colon, as in `0.1..0.5:0.1`"));
    }
    ColumnSpec unbounded = spec_;
    unbounded.range.reset();
    const double step = finite_number(unbounded, range.substr(colon + 1), range);
    if (step > 0) return step;
    throw Error(error(fmt::format("the step in `{}` must be above zero", range))
                    .suggest("to count down, put the larger number first, as in `10..0:2`"));
  }

  void read_range(std::string_view range) {
    const std::string_view ends = range.substr(0, range.find(':'));
    const size_t dots = ends.find("..");
    if (dots == std::string_view::npos || ends.find("...") != std::string_view::npos) {
      throw unreadable(range);
    }
    const double first = finite_number(spec_, ends.substr(0, dots), range);
    const double last = finite_number(spec_, ends.substr(dots + 2), range);
    const double length = std::abs(last - first);
    const double step = step_of(range, length);
    const double steps = std::floor(length / step + kStepSlack);
    if (steps + static_cast<double>(values_.size()) >= limits::kSweepCombinations) {
      throw Error(error(fmt::format("`{}` has more values than the limit of {}", place_,
                                    with_commas(limits::kSweepCombinations)))
                      .suggest("take a larger step or a shorter range"));
    }
    const auto [low, high] = std::minmax(first, last);
    values_.emplace_back(first);
    for (int taken = 1; taken <= steps; ++taken) {
      const double reached = first + std::copysign(step, last - first) * taken;
      values_.emplace_back(std::clamp(without_drift(reached, std::max(-low, high)), low, high));
    }
  }

  ColumnSpec spec_;
  std::string name_;
  std::string place_;
  std::vector<Value> values_;
};

std::vector<Value> half_same_double(double today, const ColumnSpec& spec) {
  std::vector<Value> values;
  const bool whole = spec.kind == CellKind::Int;
  for (double number : {whole ? std::round(today / 2) : today / 2, today, today * 2}) {
    if (spec.range) {
      number = std::max(number, whole ? std::ceil(spec.range->low) : spec.range->low);
      number = std::min(number, whole ? std::floor(spec.range->high) : spec.range->high);
    }
    if (values.empty() || values.back().as<double>() != number) values.emplace_back(number);
  }
  return values;
}

std::vector<Value> usual_values(Evaluation& evaluation, const Axis& axis, const ColumnSpec& spec) {
  if (!spec.list && spec.kind == CellKind::Bool) return {false, true};
  if (!spec.list && spec.kind == CellKind::Choice)
    return {spec.choices.begin(), spec.choices.end()};
  Value today;
  inquire(evaluation, [&](Inquiry& inquiry) { today = inquiry.knob_value(axis.knob); });
  if (holds_a_number(spec) && today.is<double>()) {
    std::vector<Value> values = half_same_double(today.as<double>(), spec);
    if (values.size() > 1) return values;
  }
  const std::string& name = axis.column.name;
  throw Error(error(fmt::format("halving and doubling `{}` gives no other value to try", name))
                  .offer(Hint::Kind::ListValues, name));
}

}  // namespace

Axis read_axis(Evaluation& evaluation, std::string_view text) {
  const Model& model = evaluation.model();
  const size_t equals = end_of_knob_name(text);
  const auto [knob, adjustment] = parse_adjusted(text.substr(0, equals));
  const std::string name(adjustment == Adjustment::Set ? knob : text.substr(0, equals + 1));
  Axis axis{.knob = parse_knob(model, knob),
            .adjustment = adjustment,
            .knobs = evaluation.knobs_named(knob)};
  if (equals == std::string_view::npos && !axis.is_plain()) {
    throw Error(error(fmt::format("`{}` has no one value to halve and double", text))
                    .offer(Hint::Kind::ListValues, std::string(text)));
  }
  const ColumnSpec spec = amount_spec(model, axis.knob, adjustment, text.substr(equals + 1),
                                      vary_argument(evaluation.options().controls, name));
  Type type = type_of(model, axis.knob);
  if (adjustment == Adjustment::Multiply || adjustment == Adjustment::Divide) {
    type = Type::number({}, spec.kind == CellKind::Percent ? Flavor::Percent : Flavor::Plain);
  } else if (adjustment != Adjustment::Set) {
    type.kind = TypeKind::Number;
  }
  axis.column = {.name = name,
                 .format = type.format(),
                 .numeric = type.is(TypeKind::Number),
                 .key = true,
                 .input = true,
                 .doc = axis.knob.param >= 0 ? model.params[axis.knob.param].doc
                                             : model[axis.knob.cell.column].doc};
  axis.type = build::without_rows(model, build::variable(name, type))->type;
  axis.values =
      equals == std::string_view::npos
          ? usual_values(evaluation, axis, spec)
          : ValuesReader(spec, name, evaluation.options().controls).read(text.substr(equals + 1));
  return axis;
}

}  // namespace tare
