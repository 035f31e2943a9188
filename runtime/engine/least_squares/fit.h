// Finds the params that bring residuals nearest to zero, and says how far to trust them. It knows
// nothing of formulas or tables.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "support/platform/workers.h"
#include "support/values/value.h"

namespace tare::fit {

struct Problem {
  std::vector<double> start;
  std::vector<Interval> bounds;  // infinite where there is none
  // Of the least absolute residuals, not the least squared ones.
  bool absolute = false;
  // A row's equations lie side by side among the residuals.
  size_t equations_per_row = 1;
  // There is a param for each row of some table. Then it is usual that one row alone determines
  // one, and that sets of them cannot be told apart.
  bool has_row_params = false;
  // What each residual is measured against, at the start: the equation's right side, or 1 where
  // the residual is relative. Its length is that of the residuals.
  std::vector<double> targets;
  // Fills in every residual, or gives false if any is undefined or infinite there. The start is
  // known to be good. Not to be called from a task of `Workers`.
  std::function<bool(std::span<const double> params, std::span<double> residuals)> residuals;
};

enum class Status : uint8_t { Found, Undetermined, NotConverged };

struct Solution {
  Status status = Status::Found;
  std::vector<double> params;
  // Unless it was found: the positions of the params to blame.
  std::vector<size_t> blamed;
  // With row params: sets of those, each of which needs one member fixed.
  std::vector<std::vector<size_t>> tangles;
  std::vector<double> residuals;
  // Rows S over the params, such that S'S is their covariance. None where there are no `errors`.
  std::vector<std::vector<double>> spread;
  // Nothing where there are no more equations than params, or a param rests on a bound.
  std::vector<std::optional<double>> errors;
  // Of each residual, had its row been left out of the fit. Empty if a fit would then be
  // undetermined; with row params, NaN for each such row.

  std::vector<double> left_out_residuals;
};

Solution solve(const Problem& problem, Workers& workers);

}  // namespace tare::fit
