// Rounds the nearer end of what passes inwards, so that the value as shown passes too.
#include "runtime/analysis/check/check_nearest.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "compiler/kernel/portable_math.h"
#include "compiler/model/conditions.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

constexpr int kDigitsShown = 6;
constexpr int kMostDigits = 12;
constexpr double kPercent = 100;

Interval passing(const Expr& test, double second, double third) {
  return test.op == Op::Between ? Interval{second, third}
                                : Interval{third - second, third + second};
}

// What the value is a multiple of: its `step:`, and 1 for a whole number.
std::vector<double> steps_of(const Model& model, const Expr& left) {
  std::vector<double> found;
  std::optional<double> step;
  if (left.op == Op::Column) step = model.tables[left.table].columns[left.index].knob.step;
  if (left.op == Op::Param) step = model.params[left.index].knob.step;
  if (step) found.push_back(*step);
  if (left.type.flavor == Flavor::Int) found.push_back(1);
  return found;
}

// The spacings to try, the most wanted first.
std::vector<double> spacings(const Model& model, const Expr& left, double edge) {
  std::vector<double> found = steps_of(model, left);
  if (edge == 0) return found;
  const double first_digit = std::floor(portable::log10(std::fabs(edge)));
  for (int digits = kDigitsShown; digits <= kMostDigits; ++digits)
    found.push_back(std::min(1.0, portable::pow(10, first_digit + 1 - digits)));
  return found;
}

double rounded_inwards(const Model& model, const Expr& left, Interval range, bool is_too_low) {
  const double edge = is_too_low ? range.low : range.high;
  for (const double spacing : spacings(model, left, edge)) {
    const double steps = edge / spacing;
    const double inwards = is_too_low ? std::ceil(steps) : std::floor(steps);
    const double nearest = std::nearbyint(steps) * spacing;
    const double value = nearly_equal(nearest, edge) ? nearest : inwards * spacing;
    if (!clearly_less(value, range.low) && !clearly_less(range.high, value)) return value;
  }
  return edge;
}

}  // namespace

ExprPtr range_test_of(const Model& model, const ExprPtr& condition) {
  const ExprPtr& test = unwrapped(model, condition);
  const bool is_range = test->op == Op::Within || test->op == Op::Between;
  return is_range && (*test)[0].span && unconverted(test->operands[0])->op != Op::Constant
             ? test
             : nullptr;
}

std::vector<ExprPtr> range_formulas(const Expr& test) {
  std::vector<ExprPtr> formulas = test.operands;
  if (test.op == Op::Within) formulas[1] = allowance_of(test);
  return formulas;
}

std::optional<Nearest> nearest_passing(const Model& model, const Expr& test,
                                       std::span<const Answer> operands) {
  const auto number = [&](size_t at) { return number_in(operands[at].words[0]); };
  const Expr& left = *unconverted(test.operands[0]);
  if (!left.type.is(TypeKind::Number)) return {};
  const Interval base = passing(test, number(1), number(2));
  if (!(base.low <= base.high)) return {};
  const Ratio size = left.type.size;
  const Interval range{size.from_base(base.low), size.from_base(base.high)};
  const bool is_too_low = number(0) < base.low;
  const double value = rounded_inwards(model, left, range, is_too_low);
  if (!std::isfinite(value)) return {};
  const Format format = left.type.format();
  std::string shown = format.percent ? exact_number(value * kPercent) + "%" : exact_number(value);
  if (!format.measure.empty()) shown += " " + format.measure;
  return Nearest{{test[0].span.one_line(), std::move(shown)}, value};
}

}  // namespace tare
