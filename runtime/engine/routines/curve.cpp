// Interpolates between neighbouring points, with the language's tolerance at the points themselves.
#include "runtime/engine/routines/curve.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/values/tolerance.h"

namespace tare {

double blend(double a, double b, double fraction) {
  if (fraction == 0 || a == b) return a;
  if (fraction == 1) return b;
  const double rise = b - a;
  return std::isfinite(rise) ? paper_sum(a, fraction * rise) : (1 - fraction) * a + fraction * b;
}

void Curve::set_xs(std::span<const double> xs) {
  if (std::ranges::equal(xs, xs_)) return;
  xs_.assign(xs.begin(), xs.end());
  points_.clear();
  if (std::ranges::any_of(xs, [](double x) { return std::isnan(x); })) return;
  for (size_t index = 0; index < xs.size(); ++index) points_.push_back({xs[index], index});
  std::ranges::sort(points_, {}, &Point::x);
  if (std::ranges::adjacent_find(points_, nearly_equal, &Point::x) != points_.end()) {
    points_.clear();
  }
}

double Curve::y_at(double x, std::span<const double> ys) const {
  if (points_.empty() || points_.size() != ys.size() || std::isnan(x)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const auto right = std::ranges::partition_point(
      points_, [x](const Point& point) { return !clearly_less(x, point.x); });
  if (right == points_.begin()) return ys[right->index];
  const auto left = right - 1;
  if (right == points_.end() || nearly_equal(x, left->x)) return ys[left->index];
  // A line to a point infinitely far away is flat.
  if (std::isinf(left->x) && std::isfinite(right->x)) return ys[right->index];
  // Halved, so that no distance overflows.
  const double fraction = (x / 2 - left->x / 2) / (right->x / 2 - left->x / 2);
  return blend(ys[left->index], ys[right->index], fraction);
}

}  // namespace tare
