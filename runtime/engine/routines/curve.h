// Straight lines through points that may come in any order.
#pragma once

#include <span>
#include <vector>

namespace tare {

// The number that lies `fraction` of the way from `a` to `b`. Either may be infinite.
double blend(double a, double b, double fraction);

class Curve {
 public:
  // Sorts the points, unless they are the same as last time.
  void set_xs(std::span<const double> xs);
  // As the routine `Interpolate`.
  double y_at(double x, std::span<const double> ys) const;

 private:
  struct Point {
    double x;
    size_t index;
  };

  std::vector<double> xs_;
  // In order of x. Empty if one is NaN or two are equal.
  std::vector<Point> points_;
};

}  // namespace tare
