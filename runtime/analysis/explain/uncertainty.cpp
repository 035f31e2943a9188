// The delta method: each number's slope along each param, through the params' covariance.
#include "runtime/analysis/explain/uncertainty.h"

#include <cmath>

namespace tare {
namespace {

// In standard errors. Small, since params that offset each other lie along a curve.
constexpr double kNudge = 0.01;
// A smaller share of a number is rounding.
constexpr double kLeastError = 1e-7;

// The change for one unit of the param, or nothing where the two sides disagree.
MaybeNumbers slopes_along(Inquiry& inquiry, const FittedParam& param, const MaybeNumbers& today,
                          const std::function<MaybeNumbers()>& measure) {
  const double nudge = kNudge * *param.error;
  const auto measure_at = [&](double value) {
    MaybeNumbers found(today.size());
    inquiry.what_if(parse_knob(inquiry.model(), param.name), value, [&] {
      found = measure();
      return Value();
    });
    return found;
  };
  const MaybeNumbers above = measure_at(param.value + nudge);
  const MaybeNumbers below = measure_at(param.value - nudge);
  MaybeNumbers slopes(today.size());
  for (size_t at = 0; at < today.size(); ++at) {
    if (!today[at] || !above[at] || !below[at]) continue;
    const double up = *above[at] - *today[at];
    const double down = *today[at] - *below[at];
    if (std::fabs(up - down) <= std::fabs(up + down) / 2 + kLeastError * std::fabs(*today[at]))
      slopes[at] = (up + down) / (2 * nudge);
  }
  return slopes;
}

}  // namespace

MaybeNumbers standard_errors(Inquiry& inquiry, std::span<const FitResult> fits,
                             const std::set<std::string>& read,
                             const std::function<MaybeNumbers()>& measure) {
  const MaybeNumbers today = measure();
  std::vector<double> variances(today.size());
  std::vector<bool> jumps(today.size());
  for (const FitResult& fit : fits) {
    if (fit.exact) continue;
    std::vector parts(today.size(), std::vector<double>(fit.spread->size()));
    for (size_t param = 0; param < fit.params.size(); ++param) {
      const FittedParam& fitted = fit.params[param];
      if (fitted.error.value_or(0) == 0 || !read.contains(fitted.name)) continue;
      const MaybeNumbers slopes = slopes_along(inquiry, fitted, today, measure);
      for (size_t at = 0; at < today.size(); ++at) {
        if (!slopes[at]) jumps[at] = true;
        for (size_t row = 0; row < parts[at].size(); ++row)
          parts[at][row] += slopes[at].value_or(0) * (*fit.spread)[row][param];
      }
    }
    for (size_t at = 0; at < today.size(); ++at) {
      for (const double part : parts[at]) variances[at] += part * part;
    }
  }
  MaybeNumbers errors(today.size());
  for (size_t at = 0; at < today.size(); ++at) {
    const double error = std::sqrt(variances[at]);
    if (!jumps[at] && today[at] && std::isfinite(error) &&
        error > kLeastError * std::fabs(*today[at]))
      errors[at] = error;
  }
  return errors;
}

}  // namespace tare
