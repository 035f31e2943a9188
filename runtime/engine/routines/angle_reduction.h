// Writes an angle as a number of quarter turns, and a remainder of at most an eighth of a turn.
#pragma once

#include "compiler/kernel/elementary.h"

namespace tare::routines {

using kernel::elementary::two_sum;
using WideNumber = kernel::elementary::Wide<double>;

inline constexpr WideNumber kQuarterTurn{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
inline constexpr double kLargeAngle = 0x1p30;

struct ReducedAngle {
  uint64_t quarters;  // only the last two bits count
  WideNumber rest;
};

// Cody and Waite's method, below `kLargeAngle`. It has no branch, so that it vectorises.
inline ReducedAngle reduce_small_angle(double angle) {
  using namespace kernel::elementary;  // NOLINT(google-build-using-namespace)
  constexpr double kQuarterTurnTail = -0x1.f1976b7ed8fbcp-110;
  constexpr double kPerQuarterTurn = 0x1.45f306dc9c883p-1;
  constexpr double kRounding = 0x1.8p52;  // leaves a whole number in the last bits
  const double counted = fused(angle, kPerQuarterTurn, kRounding);
  const double back = kRounding - counted;
  const WideNumber second = wide_product(back, kQuarterTurn.low);
  const WideNumber rest = two_sum(fused(back, kQuarterTurn.high, angle), second.high);
  return {bits_in(counted),
          wide_sum(rest.high, fused(back, kQuarterTurnTail, rest.low + second.low))};
}

// Payne and Hanek's method, for a finite angle from `kLargeAngle` in size.
ReducedAngle reduce_large_angle(double angle);

}  // namespace tare::routines
