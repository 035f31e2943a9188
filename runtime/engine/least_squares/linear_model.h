// The residuals near one point, taken as linear in the params: its best steps and its blind spots.
#pragma once

#include <memory>

#include "runtime/engine/least_squares/blocks.h"
#include "support/values/value.h"

namespace tare::fit {

class LinearModel {
 public:
  virtual ~LinearModel() = default;

  // The length of a param's column of slopes.
  virtual double effect(size_t param) const = 0;
  // By how much the cost should fall.
  virtual double gain(const Column& step) const = 0;

  // The best step that stays within `room` and, multiplied by `scales`, about within `radius`.
  virtual Column step(const std::vector<Interval>& room, const Column& scales,
                      double radius) const = 0;

  // Those of `params` that can move, alone or together, without changing the residuals. A `caution`
  // above 1 also counts those that nearly can.
  virtual std::vector<size_t> undetermined(const std::vector<size_t>& params,
                                           double caution) const = 0;

  // Rows W over all params, such that W'W is the covariance of `params` for residuals of size 1.
  virtual std::vector<Column> whitening(const std::vector<size_t>& params) const = 0;
};

// A smaller part in a direction that changes nothing is rounding.
constexpr double kLeastPart = 1e-4;

// For a few params. `noise` is the relative error of each param's slopes.
std::unique_ptr<LinearModel> triangle_model(Column triangle, Column noise);

double scaled_length(const Column& step, const Column& scales);

}  // namespace tare::fit
