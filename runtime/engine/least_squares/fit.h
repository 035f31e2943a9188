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
  std::vector<double> residuals;
  // Nothing where there are no more equations than params, or a param rests on a bound.
  std::vector<std::optional<double>> errors;
  // Of each residual, had its row been left out of the fit. Empty if a fit would then be
  // undetermined.
  std::vector<double> left_out_residuals;
};

Solution solve(const Problem& problem, Workers& workers);

}  // namespace tare::fit
