// Looks for the forms that fit a roster best.
#pragma once

#include <functional>

#include "runtime/analysis/suggest/search/form.h"

namespace tare::suggest {

inline constexpr size_t kMostPlainParams = 8;
inline constexpr size_t kLargestForm = 10;

struct Finding {
  Pricing pricing;
  // Like a Bayesian information criterion: lower is likelier, and 2 lower is e times as likely.
  double score = 0;
};

// One price for all, and then for each size up to `kLargestForm` the best that is no larger.
// `pause` may throw.
std::vector<Finding> best_forms(const Roster& roster, const std::function<void()>& pause);

}  // namespace tare::suggest
