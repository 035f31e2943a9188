// When two numbers count as equal. The planner writes the same rules in kernel operations.
#pragma once

#include <algorithm>
#include <cmath>

namespace tare {

inline constexpr double kRelativeTolerance = 1e-12;
inline constexpr double kLeastTolerance = 1e-12;
inline constexpr double kGreatestTolerance = 0.001;
// Up to here, a float holds every whole number.
inline constexpr double kLargestWhole = 0x1p53;

inline double tolerance(double a, double b) {
  return std::clamp(kRelativeTolerance * std::max(std::fabs(a), std::fabs(b)), kLeastTolerance,
                    kGreatestTolerance);
}

inline bool nearly_equal(double a, double b) {
  return a == b || std::fabs(a - b) <= tolerance(a, b);
}
inline bool clearly_less(double a, double b) { return b - a > tolerance(a, b); }
inline bool nearly_whole(double a) {
  return std::isfinite(a) && nearly_equal(a, std::nearbyint(a));
}

}  // namespace tare
