// What residuals cost: half their squares, or their sizes with the corner at zero rounded off.
#pragma once

#include "runtime/engine/least_squares/blocks.h"

namespace tare::fit {

class Loss {
 public:
  // The row of a least-squares problem that has this loss's slope and curvature.
  struct Weighted {
    double weight;
    double residual;
  };

  bool squared() const { return corner_ == 0; }
  double corner() const { return corner_; }

  void make_absolute(double corner, size_t count) {
    corner_ = corner;
    pulls_.resize(count);
  }

  double cost(Workers& workers, const Column& residuals) const {
    if (squared()) return square(length(workers, residuals)) / 2;
    return sum_blocks(workers, residuals.size(), [&](size_t i) { return size(residuals[i]); });
  }

  Weighted weighted(size_t i, double residual) const {
    const double weight = std::sqrt(curvature(i, residual));
    return {weight, residual / size(residual) / weight};
  }

  // Carrying each residual's pull from step to step (a primal-dual method) takes tens of steps
  // where plain reweighting takes thousands.
  void follow(Workers& workers, const Column& before, const Column& after) {
    for_blocks(workers, pulls_.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        const double change = curvature(i, before[i]) * (after[i] - before[i]);
        pulls_[i] = std::clamp(before[i] / size(before[i]) + change, -1.0, 1.0);
      }
    });
  }

 private:
  double size(double residual) const { return std::sqrt(square(residual) + square(corner_)); }

  double curvature(size_t i, double residual) const {
    const double whole = size(residual);
    return std::max(1 - pulls_[i] * residual / whole, square(corner_ / whole) / 2) / whole;
  }

  double corner_ = 0;
  Column pulls_;
};

}  // namespace tare::fit
