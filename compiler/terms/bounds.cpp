// Interval arithmetic. Rounding is monotonic, so bounds computed in floats hold for floats.
#include "compiler/terms/bounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/kernel/meaning.h"

namespace tare::plan {
namespace {

using kernel::Op;

constexpr double kLargestLog = 1075;

Bounds spanning(const std::array<double, 4>& corners, bool whole, bool may_be_nan) {
  if (std::ranges::any_of(corners, [](double corner) { return std::isnan(corner); })) {
    return {.whole = whole, .may_be_nan = may_be_nan};
  }
  return {std::ranges::min(corners), std::ranges::max(corners), whole, may_be_nan};
}

Bounds negated(const Bounds& a) { return {-a.high, -a.low, a.whole, a.may_be_nan}; }

Bounds sum(const Bounds& a, const Bounds& b) {
  const bool opposed =
      (a.high == kInfinity && b.low == -kInfinity) || (a.low == -kInfinity && b.high == kInfinity);
  return spanning({a.low + b.low, a.low + b.low, a.high + b.high, a.high + b.high},
                  a.whole && b.whole, a.may_be_nan || b.may_be_nan || opposed);
}

Bounds product(const Bounds& a, const Bounds& b) {
  const bool zero_by_infinity =
      (a.may_be_zero() && b.may_be_infinite()) || (b.may_be_zero() && a.may_be_infinite());
  return spanning({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high},
                  a.whole && b.whole, a.may_be_nan || b.may_be_nan || zero_by_infinity);
}

Bounds quotient(const Bounds& a, const Bounds& b) {
  const bool may_be_nan = a.may_be_nan || b.may_be_nan || (a.may_be_zero() && b.may_be_zero()) ||
                          (a.may_be_infinite() && b.may_be_infinite());
  if (b.may_be_zero()) return {.may_be_nan = may_be_nan};
  return spanning({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high}, false,
                  may_be_nan);
}

// With a NaN in `a`, the result is `b` as it is.
Bounds least(const Bounds& a, const Bounds& b) {
  return {std::min(a.low, b.low), a.may_be_nan ? b.high : std::min(a.high, b.high),
          a.whole && b.whole, b.may_be_nan};
}

}  // namespace

Bounds Bounds::of(double value) {
  if (std::isnan(value)) return {kInfinity, -kInfinity, true, true};
  return {value, value, value == std::floor(value), false};
}

double Bounds::magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }

bool Bounds::allows(double value) const {
  return value >= low && value <= high && (!whole || value == std::floor(value));
}

Bounds either_of(const Bounds& a, const Bounds& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.whole && b.whole,
          a.may_be_nan || b.may_be_nan};
}

Bounds bounds_after(Op op, const Bounds& a, const Bounds& b) {
  switch (op) {
    case Op::Add:
      return sum(a, b);
    case Op::Subtract:
      return sum(a, negated(b));
    case Op::Multiply:
      return product(a, b);
    case Op::Divide:
      return quotient(a, b);
    case Op::Min:
      return least(a, b);
    case Op::Max:
      return negated(least(negated(a), negated(b)));
    case Op::Negate:
      return negated(a);
    case Op::Abs:
      return {std::max({a.low, -a.high, 0.0}), a.magnitude(), a.whole, a.may_be_nan};
    case Op::Sqrt:
      return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0)), false,
              a.may_be_nan || a.low < 0};
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::RoundEven:
      return {std::floor(a.low), std::ceil(a.high), true, a.may_be_nan};
    case Op::Exp:
      // These are not quite monotonic, so the bounds leave room.
      return {0, 2 * kernel::meaning::Exp(a.high + 1) + 1, false, a.may_be_nan};
    case Op::Log:
    case Op::Log2:
    case Op::Log10:
      return {a.low > 0 ? -kLargestLog : -kInfinity, a.high < kInfinity ? kLargestLog : kInfinity,
              false, a.may_be_nan || a.low < 0};
    case Op::Power:
      return {a.low < 0 ? -kInfinity : 0, kInfinity, false,
              a.may_be_nan || b.may_be_nan || (a.low < 0 && !b.whole)};
    case Op::Float32:
      return {.may_be_nan = a.may_be_nan};
    default:
      return {};
  }
}

}  // namespace tare::plan
