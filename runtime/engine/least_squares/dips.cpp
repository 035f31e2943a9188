// Scans one param at a time, across its range or from an eighth of its size to eight times it.
#include "runtime/engine/least_squares/dips.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tare::fit {
namespace {

// Beyond these, a scan would take long.
constexpr size_t kMostScannedParams = 32;
constexpr size_t kMostScannedEquations = 20'000;
constexpr int kPlaces = 48;
constexpr size_t kMostDips = 3;

Column places_for(const Problem& problem, size_t j, double found) {
  constexpr double kReach = 8;
  constexpr double kStride = 1.09;
  const Interval& bounds = problem.bounds[j];
  const double size = problem.start[j] != 0 ? problem.start[j] : found;
  Column places{found};
  double place = size / kReach;
  // Not at the very ends of a range, where a sim may all but never end.
  for (int at = 0; at < kPlaces; ++at, place *= kStride) {
    const double width = bounds.high - bounds.low;
    places.push_back(
        std::clamp(std::isfinite(width) ? bounds.low + (width * (at + 0.5) / kPlaces) : place,
                   bounds.low, bounds.high));
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

// Whether the residuals at its found value lie on the line between those at two other places.
bool is_linear_in(const Problem& problem, const Solution& found, size_t j, const Column& places) {
  const double first = places[places.size() / 3];
  const double second = places[2 * places.size() / 3];
  const auto residuals_at = [&](double place) {
    Column params = found.params;
    params[j] = place;
    Column residuals(found.residuals.size());
    return problem.residuals(params, residuals) ? residuals : Column();
  };
  const Column a = residuals_at(first);
  const Column b = residuals_at(second);
  if (a.empty() || b.empty() || first == found.params[j] || second == found.params[j]) return false;
  const double share = (found.params[j] - first) / (second - first);
  for (size_t i = 0; i < a.size(); ++i) {
    const double size =
        (std::abs(a[i]) + std::abs(b[i]) + std::abs(problem.targets[i])) * (1 + std::abs(share));
    if (std::abs(a[i] + (share * (b[i] - a[i])) - found.residuals[i]) > 1e-9 * size) return false;
  }
  return true;
}

// By their cost.
std::multimap<double, Column> dips_along(const Problem& problem, Column params, size_t j,
                                         const Column& places, Workers& workers) {
  // Past each end the cost is taken to be infinite.
  Column costs(places.size() + 2, HUGE_VAL);
  Column residuals(problem.targets.size());
  for (size_t at = 0; at < places.size(); ++at) {
    params[j] = places[at];
    if (problem.residuals(params, residuals)) costs[at + 1] = cost_of(problem, residuals, workers);
  }
  std::multimap<double, Column> dips;
  for (size_t at = 0; at < places.size(); ++at) {
    params[j] = places[at];
    if (costs[at + 1] < costs[at] && costs[at + 1] < costs[at + 2])
      dips.emplace(costs[at + 1], params);
  }
  return dips;
}

}  // namespace

double cost_of(const Problem& problem, std::span<const double> residuals, Workers& workers) {
  if (!problem.absolute) return length(workers, residuals);
  return sum_blocks(workers, residuals.size(), [&](size_t i) { return std::abs(residuals[i]); });
}

std::vector<Column> other_dips(const Problem& problem, const Solution& found, Workers& workers) {
  if (found.params.size() > kMostScannedParams || found.residuals.size() > kMostScannedEquations ||
      length(workers, found.residuals) <= 1e-9 * length(workers, problem.targets))
    return {};
  std::multimap<double, Column> dips;
  for (size_t j = 0; j < found.params.size(); ++j) {
    const Column places = places_for(problem, j, found.params[j]);
    if (places.size() < 3 || is_linear_in(problem, found, j, places)) continue;
    std::multimap<double, Column> along = dips_along(problem, found.params, j, places, workers);
    // In a wrong dip the other params may have gone so wrong that they hide the right one.
    if (along.size() > 1 && found.params.size() > 1)
      along.merge(dips_along(problem, problem.start, j, places, workers));
    std::erase_if(along, [&](const auto& dip) { return dip.second == found.params; });
    dips.merge(along);
  }
  std::vector<Column> starts;
  for (auto dip = dips.begin(); dip != dips.end() && starts.size() < kMostDips; ++dip)
    starts.push_back(dip->second);
  return starts;
}

}  // namespace tare::fit
