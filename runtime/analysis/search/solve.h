// Goal seek: the value of one knob, nearest to today's, at which a condition holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/search/dial.h"
#include "runtime/session/evaluation.h"

namespace tare::search {

// How an answer that rests on `trials` varies from seed to seed.
struct Spread {
  int seeds = 0;
  int answers = 0;  // how many of the seeds gave one
  Interval range;
  // The true answer is this near 95 times in 100. Nothing if a seed gave no answer.
  std::optional<double> margin;
};

struct Solution {
  bool found = false;
  // Without an answer, the value that came nearest.
  Setting setting;
  // The fitted params that the answer needs, if it moves a fit.
  std::vector<Setting> pinned;
  // Every answer is undone by a fit, so `pinned` has today's values, which must replace the fit.
  bool needs_fits_held = false;
  std::optional<Spread> spread;
  // Without an answer to a comparison, what its two ends come to there; otherwise empty.
  std::string left;
  std::string right;
};

// The answer holds once it is saved. Leaves the knob at `setting`, and the fitted params held.
// Throws `Error` for a wrong name.
Solution solve(Evaluation& evaluation, std::string_view condition, std::string_view knob);

}  // namespace tare::search
