// Finds where a running total of weights reaches a share of the whole.
#include "runtime/engine/routines/weights.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/values/tolerance.h"

namespace tare::routines {
namespace {

constexpr double kNoPosition = std::numeric_limits<double>::quiet_NaN();

struct Weighted {
  double value;
  double weight;
};

double position_at(std::span<const double> totals, double share) {
  if (totals.empty() || std::isnan(share)) return kNoPosition;
  // The product can round up to the whole, which no total passes.
  const double goal = std::min(share * totals.back(), std::nextafter(totals.back(), 0.0));
  return static_cast<double>(std::ranges::upper_bound(totals, goal) - totals.begin() + 1);
}

double percentile_of(std::span<const Weighted> items, double fraction) {
  if (std::isnan(fraction) || clearly_less(fraction, 0) || clearly_less(1, fraction)) {
    return kNoPosition;
  }
  std::vector<Weighted> sorted;
  for (const Weighted& item : items) {
    if (std::isnan(item.value) || std::isnan(item.weight)) return kNoPosition;
    if (item.weight > 0) sorted.push_back(item);
  }
  if (sorted.empty()) return kNoPosition;
  std::ranges::stable_sort(sorted, {}, &Weighted::value);
  // However unlikely the greatest value is, nothing less reaches the whole.
  if (fraction >= 1) return sorted.back().value;
  double total = 0;
  for (const Weighted& item : sorted) total += item.weight;
  double running = 0;
  for (const Weighted& item : sorted) {
    running += item.weight;
    if (!clearly_less(running / total, fraction)) return item.value;
  }
  return sorted.back().value;
}

}  // namespace

std::optional<double> total_weight(std::span<const double> weights) {
  double total = 0;
  for (const double weight : weights) {
    if (weight < 0) return std::nullopt;
    total += weight;
  }
  if (total == 0 || !std::isfinite(total)) return std::nullopt;
  return total;
}

void running_weights(const Lane& lane) {
  std::span<const double> weights = lane.list<double>(0);
  if (!total_weight(weights)) weights = {};
  auto* const totals = lane.allocate<double>(weights.size());
  std::partial_sum(weights.begin(), weights.end(), totals);
  lane.give_address(totals);
  lane.give_word(std::ssize(weights), 1);
}

void pick_position(const Lane& lane) {
  lane.give_number(position_at(lane.list<double>(0), lane.number(2)));
}

void weighted_percentile(const Lane& lane) {
  lane.give_number(percentile_of(lane.list<Weighted>(0), lane.number(2)));
}

}  // namespace tare::routines
