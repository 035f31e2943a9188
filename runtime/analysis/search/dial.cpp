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
Dial as_declared(const auto& declared) {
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

Dial as_declared(const Model& model, const Knob& knob) {
  Dial dial = knob.param >= 0 ? as_declared(model.params[knob.param])
                              : as_declared(model[knob.cell.column]);
  dial.knob = knob;
  if (knob.param < 0) {
    dial.name = fmt::format("{}.{}.{}", model.tables[knob.cell.column.table].name, knob.cell.key,
                            dial.name);
  }
  return dial;
}

bool is_finite(const Value& value) {
  return value.is<double>() && std::isfinite(value.as<double>());
}

// Trying a knob that sizes a list at 10^12 would take days.
void start_at(Dial& dial, double today, const Reads& sizes) {
  constexpr double kMostGrowth = 1000;
  dial.today = today;
  const bool is_size = dial.knob.param >= 0 ? sizes.params.contains(dial.knob.param)
                                            : sizes.any_row.contains(dial.knob.cell.column);
  if (is_size && dial.range.high >= kLargestWhole)
    dial.range = {-kMostGrowth * dial.scale(), kMostGrowth * dial.scale()};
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

Dial dial_named(Inquiry& inquiry, std::string_view name) {
  Dial dial = as_declared(inquiry.model(), parse_knob(inquiry.model(), name));
  inquiry.require_no_formula(dial.knob);
  const Value today = inquiry.knob_value(dial.knob);
  if (!is_finite(today)) {
    throw Error(error(fmt::format("`{}` has no number to start from", name))
                    .offer(Hint::Kind::SetStart, std::string(name)));
  }
  start_at(dial, today.as<double>(), reads_of_ranges(inquiry.model()));
  return dial;
}

std::vector<Dial> dials_named(Inquiry& inquiry, std::string_view name) {
  const Model& model = inquiry.model();
  Knob knob = parse_knob(model, name);
  if (knob.cell.key != "*") return {dial_named(inquiry, name)};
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
    Dial dial = as_declared(model, knob);
    const bool is_formula = inquiry.holds_formula(knob.cell);
    if (is_formula && !worked_out) worked_out = knob;
    if (is_formula || !is_finite(fields[1].value)) continue;
    start_at(dial, fields[1].value.as<double>(), sizes);
    dials.push_back(std::move(dial));
  }
  if (dials.empty() && worked_out) inquiry.require_no_formula(*worked_out);
  return dials;
}

void turn(Inquiry& inquiry, const Dial& dial, double value) {
  inquiry.set(dial.knob, value, dial.name);
}

}  // namespace tare::search
