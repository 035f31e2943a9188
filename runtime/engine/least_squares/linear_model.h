// The residuals near one point, taken as linear in the params: its best steps and its blind spots.
#pragma once

#include "runtime/engine/least_squares/blocks.h"
#include "support/values/value.h"

namespace tare::fit {

class LinearModel {
 public:
  LinearModel() = default;
  // `noise` is the relative error of each param's slopes.
  LinearModel(Column triangle, Column noise);

  // The length of a param's column of slopes.
  double effect(size_t param) const;
  // By how much the cost should fall.
  double gain(const Column& step) const;

  // The best step that stays within `room` and, multiplied by `scales`, about within `radius`.
  Column step(const std::vector<Interval>& room, const Column& scales, double radius) const;

  // Those of `params` that can move, alone or together, without changing the residuals. A larger
  // `caution` also counts those that nearly can.
  std::vector<size_t> undetermined(const std::vector<size_t>& params, double caution = 1) const;

  // Rows W over all params, such that W'W is the covariance of `params` for residuals of size 1.
  std::vector<Column> whitening(const std::vector<size_t>& params) const;

 private:
  struct Factors;

  size_t count() const { return noise_.size(); }
  double at(size_t row, size_t column) const { return triangle_[column * (count() + 1) + row]; }
  Column residuals_after(const Column& step) const;
  Column effects() const;
  Factors factor(const std::vector<size_t>& params, const Column& scales) const;
  Column free_step(const std::vector<size_t>& params, const Column& taken, const Column& scales,
                   double radius) const;

  Column triangle_;
  Column noise_;
};

double scaled_length(const Column& step, const Column& scales);

}  // namespace tare::fit
