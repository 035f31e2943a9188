// Reads a knob's declaration and today's value.
#include "runtime/analysis/search/dial.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/search/reads.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/values/tolerance.h"

namespace tare::search {
namespace {

constexpr Interval kAnyWhole{-kLargestWhole, kLargestWhole};
constexpr Interval kAnyNumber{-1e300, 1e300};

// `declared` is a param or a column.
Dial as_declared(const auto& declared, bool takes_flags) {
  if (takes_flags && declared.type.is(TypeKind::Bool))
    return {.name = declared.name, .range = {0, 1}, .step = 1, .is_flag = true};
  if (!declared.type.is(TypeKind::Number)) {
    throw Error(error(fmt::format("`{}` is not a number, so it cannot be varied", declared.name))
                    .at(declared.span)
                    .offer(Hint::Kind::SetOrSweep));
  }
  return {.name = declared.name,
          .format = declared.type.format(),
          .range = declared.knob.range.value_or(declared.type.flavor == Flavor::Int ? kAnyWhole
                                                                                    : kAnyNumber),
          .step = declared.knob.step.value_or(declared.type.flavor == Flavor::Int ? 1 : 0)};
}

Dial as_declared(const Model& model, const Knob& knob, bool takes_flags) {
  Dial dial = knob.param >= 0 ? as_declared(model.params[knob.param], takes_flags)
                              : as_declared(model[knob.cell.column], takes_flags);
  dial.knob = knob;
  if (knob.param < 0) {
    dial.name = fmt::format("{}.{}.{}", model.tables[knob.cell.column.table].name, knob.cell.key,
                            dial.name);
  }
  return dial;
}

std::optional<double> as_start(const Value& value) {
  if (value.is<bool>()) return value.as<bool>() ? 1 : 0;
  if (value.is<double>() && std::isfinite(value.as<double>())) return value.as<double>();
  return {};
}

// Trying a knob that sizes a list at 10^12 would take days.
void start_at(Dial& dial, double today, const Reads& sizes) {
  constexpr double kMostGrowth = 1000;
  dial.today = today;
  const bool is_size = dial.knob.param >= 0 ? sizes.params.contains(dial.knob.param)
                                            : sizes.any_row.contains(dial.knob.cell.column);
  dial.is_capped = is_size && dial.range.high >= kLargestWhole;
  if (dial.is_capped) dial.range = {-kMostGrowth * dial.scale(), kMostGrowth * dial.scale()};
}

Dial one_dial(Inquiry& inquiry, std::string_view name, bool takes_flags) {
  Dial dial = as_declared(inquiry.model(), parse_knob(inquiry.model(), name), takes_flags);
  inquiry.require_no_formula(dial.knob);
  const std::optional<double> today = as_start(inquiry.knob_value(dial.knob));
  if (!today) {
    throw Error(
        error(fmt::format("`{}` has no {} to start from", name, dial.is_flag ? "value" : "number"))
            .offer(Hint::Kind::SetStart, std::string(name)));
  }
  start_at(dial, *today, reads_of_ranges(inquiry.model()));
  return dial;
}

}  // namespace

double tidy(double value) {
  if (value == std::trunc(value) && std::fabs(value) <= kLargestWhole) return value + 0.0;
  const std::string digits = fmt::format("{:.15g}", value);
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value + 0.0;  // never -0
}

double Dial::scale() const {
  if (today != 0) return std::fabs(today);
  return step > 0 ? step : 1;
}

double Dial::relative_change(double value) const { return std::fabs(value - today) / scale(); }

double Dial::allowed(double value) const {
  if (step == 0) return std::clamp(tidy(value), range.low, range.high);
  value = tidy(std::round(std::clamp(value, range.low, range.high) / step) * step);
  if (value < range.low) value = tidy(value + step);
  if (value > range.high) value = tidy(value - step);
  return value >= range.low && value <= range.high ? value : today;
}

bool Dial::is_bounded() const {
  return !is_capped && range.low > -kLargestWhole && range.high < kLargestWhole;
}

Dial dial_named(Inquiry& inquiry, std::string_view name) { return one_dial(inquiry, name, false); }

std::vector<Dial> dials_named(Inquiry& inquiry, std::string_view name) {
  const Model& model = inquiry.model();
  Knob knob = parse_knob(model, name);
  if (knob.cell.key != "*") return {one_dial(inquiry, name, true)};
  const Clause rows = build::over_rows(model, knob.cell.column.table);
  const ExprPtr cell = build::record(
      {"key", "value"}, {build::key_text(model, rows.variable),
                         model[knob.cell.column].overridable
                             ? build::stored_cell(model, rows.variable, knob.cell.column.column)
                             : build::column(model, rows.variable, knob.cell.column.column)});
  const Value cells = inquiry.value_of(build::each({&rows, 1}, cell), std::string(name));
  const Reads sizes = reads_of_ranges(model);
  std::vector<Dial> dials;
  std::optional<Knob> worked_out;
  for (const Value& one : cells.as<List>()) {
    const auto& fields = one.as<Record>();
    knob.cell.key = fields[0].value.as<std::string>();
    Dial dial = as_declared(model, knob, true);
    const bool is_formula = inquiry.holds_formula(knob.cell);
    if (is_formula && !worked_out) worked_out = knob;
    const std::optional<double> today = as_start(fields[1].value);
    if (is_formula || !today) continue;
    start_at(dial, *today, sizes);
    dials.push_back(std::move(dial));
  }
  if (dials.empty() && worked_out) inquiry.require_no_formula(*worked_out);
  return dials;
}

void turn(Inquiry& inquiry, const Dial& dial, double value) {
  inquiry.set(dial.knob, dial.as_value(value), dial.name);
}

}  // namespace tare::search
