// When two numbers count as equal. The planner writes the same rules in kernel operations.
#pragma once

#include <algorithm>
#include <cmath>

namespace tare {

inline constexpr double kRelativeTolerance = 1e-12;
// Keeps cents apart for as long as a float can.
inline constexpr double kSmallAmount = 0.001;
// From there on the tolerance is a few of a float's own steps, though never a whole unit...
inline constexpr double kFloatSteps = 0x1p-50;
inline constexpr double kUnderOneUnit = 0.5;
// ...up to here, where a float stops holding every whole number.
inline constexpr double kLargestWhole = 0x1p53;
inline constexpr double kHugeTolerance = 1e-14;
// So that infinity equals only itself.
inline constexpr double kGreatestTolerance = 1e295;
// Rounding moves no further than this to an equal number, so that a quarter stays a quarter.
inline constexpr double kGreatestSnap = 0.1;

// A sum below this share of its terms has lost so many digits that their noise shows in it.
inline constexpr double kCancellation = 0x1p-10;

inline double tolerance(double a, double b) {
  const double size = std::max(std::fabs(a), std::fabs(b));
  if (size > kLargestWhole) return std::min(kHugeTolerance * size, kGreatestTolerance);
  return std::max(std::min(kRelativeTolerance * size, kSmallAmount),
                  std::min(kFloatSteps * size, kUnderOneUnit));
}

inline bool nearly_equal(double a, double b) {
  return a == b || std::fabs(a - b) <= tolerance(a, b);
}
inline bool clearly_less(double a, double b) { return b - a > tolerance(a, b); }
inline bool nearly_whole(double a) {
  const double whole = std::nearbyint(a);
  return std::fabs(a - whole) <= std::min(tolerance(a, whole), kGreatestSnap);
}

// `sum` as it would be on paper, where its terms were as large as `a` and `b` and all but
// cancelled: 0 if they were equal, or a decimal of 12 of their digits if only their noise keeps it
// from one.
inline double without_noise(double sum, double a, double b) {
  if (std::fabs(sum) <= tolerance(a, b)) return 0;
  const double size = std::max(std::fabs(a), std::fabs(b));
  double scale = 1;
  // Greater powers of ten are not exact.
  while (size * scale < 1e11 && scale < 1e22) scale *= 10;
  const double decimal = std::nearbyint(sum * scale) / scale;
  return std::fabs(decimal - sum) <= 0x1p-51 * size ? decimal : sum;
}

// The language's `+`.
inline double paper_sum(double a, double b) {
  const double sum = a + b;
  return std::fabs(sum) < kCancellation * std::fabs(a) ? without_noise(sum, a, b) : sum;
}

}  // namespace tare
