// What is known of a float before it is computed. It lets the planner drop tolerance and fault
// tests that could not change a result.
#pragma once

#include <limits>

#include "compiler/kernel/ops.h"

namespace tare::plan {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The bounds and `whole` speak of the values that are not NaN. Infinity counts as whole.
struct Bounds {
  double low = -kInfinity;
  double high = kInfinity;
  bool whole = false;
  bool may_be_nan = true;

  static Bounds of(double value);
  static Bounds defined() { return {.may_be_nan = false}; }

  double magnitude() const;
  bool may_be_zero() const { return low <= 0 && high >= 0; }
  bool may_be_infinite() const { return magnitude() == kInfinity; }
  bool allows(double value) const;
};

Bounds either_of(const Bounds& a, const Bounds& b);
// For a pure operation on floats. `b` is ignored where it has one operand.
Bounds bounds_after(kernel::Op op, const Bounds& a, const Bounds& b);

}  // namespace tare::plan
