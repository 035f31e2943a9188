// Splits a path at each new draw, and answers the `Fork` routines from it.
#include "runtime/engine/routines/paths.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/engine/routines/outcomes.h"
#include "runtime/engine/routines/weights.h"
#include "support/diagnostics/limits.h"

namespace tare::routines {
namespace {

// Bounds the memory of several states that each have many paths.
constexpr size_t kMostPaths = 16 * limits::kLiveStates;

// The operands that every `Fork` starts with, and the first of its own.
enum ForkOperand : uint8_t { kBatch, kLane, kPlace, kInput };

Paths& paths_of(const Lane& lane) {
  return *address_in<Paths>(lane.address<PathBatch>(kBatch)->paths);
}

double fork(const Lane& lane, std::span<const Way> ways) {
  return paths_of(lane).take(lane.word(kLane), lane.word(kPlace), ways);
}

std::vector<Way> ways_among(const Totals& totals) {
  std::vector<Way> ways;
  auto total = static_cast<double>(totals.least);
  for (const double chance : totals.chances) {
    if (chance > 0) ways.push_back({total, chance});
    ++total;
  }
  return ways;
}

std::vector<Way> ways_to_roll(double count, double sides, RoutineContext& context) {
  if (is_compound({count, sides})) return ways_among(context.known_dice.odds(sides).totals);
  const auto at_least = [&](double total) {
    return context.dice_odds.at_least(count, sides, total, context.stop);
  };
  std::vector<Way> ways;
  const int64_t top = std::llround(count * (sides - 1));
  for (int64_t score = 0; score <= top; ++score) {
    // Totals are symmetric, and subtracting in the upper tail loses no digits.
    const double upper = count + static_cast<double>(std::max(score, top - score));
    const double probability = count == 1 ? 1 / sides : at_least(upper) - at_least(upper + 1);
    if (probability > 0) ways.push_back({count + static_cast<double>(score), probability});
  }
  return ways;
}

}  // namespace

void Paths::begin(size_t states, std::mt19937_64* random) {
  paths_.clear();
  queue_.clear();
  found_.clear();
  for (uint32_t state = 0; state < states; ++state) {
    paths_.push_back({.probability = 1, .state = state});
    queue_.push_back(static_cast<int32_t>(state));
  }
  counts_.assign(states, 1);
  taken_ = 0;
  if (states > 0) widest_ = 1;
  overflowed_ = false;
  random_ = random;
}

size_t Paths::fill_lanes(size_t most) {
  // Engines go through lanes in different orders, and the order of paths decides a sum's last bits.
  std::vector<size_t> places(lanes_.size() + 1);
  places[0] = queue_.size();
  for (const auto& [lane, path] : found_) ++places[lane + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  queue_.resize(places.back());
  for (const auto& [lane, path] : found_) queue_[places[lane]++] = path;
  found_.clear();
  const auto next = std::span(queue_).subspan(taken_, std::min(most, queue_.size() - taken_));
  lanes_.assign(next.begin(), next.end());
  taken_ += next.size();
  return next.size();
}

double Paths::take(size_t lane, Word place, std::span<const Way> ways) {
  if (ways.empty()) return std::numeric_limits<double>::quiet_NaN();
  if (ways.size() == 1) return ways[0].value;
  const int32_t path = lanes_[lane];
  for (int32_t at = path; paths_[at].earlier >= 0; at = paths_[at].earlier) {
    if (paths_[at].place == place) return paths_[at].value;
  }
  if (random_ != nullptr) ways = {&sample(ways), 1};
  widest_ = std::max(widest_, counts_[paths_[path].state] += ways.size() - 1);
  overflowed_ |= widest_ > limits::kLiveStates || paths_.size() > kMostPaths;
  if (overflowed_) return ways[0].value;
  lanes_[lane] = extend(path, place, ways[0]);
  for (const Way& way : ways.subspan(1)) found_.emplace_back(lane, extend(path, place, way));
  return ways[0].value;
}

std::span<const Way> Paths::totals(double count, double sides, RoutineContext& context) {
  if (!std::isnan(count + sides)) {
    if (const auto known = totals_.find({count, sides}); known != totals_.end())
      return known->second;
  }
  const bool is_roll = is_compound({count, sides})
                           ? count == 0 && !context.known_dice.terms(sides).empty()
                           : !std::isnan(context.dice_odds.at_least(count, sides, 0, context.stop));
  if (!is_roll) return {};
  sides = std::nearbyint(sides);
  count = sides == 0 ? 0 : std::nearbyint(count);
  overflowed_ |= count * (sides - 1) >= static_cast<double>(limits::kLiveStates);
  if (overflowed_) return {};
  auto known = totals_.find({count, sides});
  if (known == totals_.end()) {
    if (remembered_ > limits::kLiveStates) {
      totals_.clear();
      remembered_ = 0;
    }
    known = totals_.emplace(std::pair(count, sides), ways_to_roll(count, sides, context)).first;
    remembered_ += known->second.size();
  }
  return known->second;
}

int32_t Paths::extend(int32_t earlier, Word place, const Way& way) {
  const Path from = paths_[earlier];
  paths_.push_back({place, way.value, from.probability * way.probability, earlier, from.state});
  return static_cast<int32_t>(paths_.size() - 1);
}

const Way& Paths::sample(std::span<const Way> ways) {
  double left = static_cast<double>((*random_)() >> 11) * 0x1p-53;
  for (const Way& way : ways) {
    left -= way.probability;
    if (left < 0) return way;
  }
  return ways.back();
}

void fork_chance(const Lane& lane) {
  const double p = lane.number(kInput);
  const bool is_open = p > 0 && p < 1;
  lane.give_bool(is_open ? fork(lane, std::array{Way{1, p}, Way{0, 1 - p}}) == 1 : p >= 1);
}

void fork_roll(const Lane& lane) {
  lane.give_number(fork(
      lane, paths_of(lane).totals(lane.number(kInput), lane.number(kInput + 1), lane.context())));
}

void fork_pick(const Lane& lane) {
  const std::span<const double> weights = lane.list<double>(kInput);
  std::vector<Way> ways;
  if (const std::optional<double> total = total_weight(weights)) {
    ways.reserve(weights.size());
    for (size_t at = 0; at < weights.size(); ++at) {
      if (weights[at] > 0) ways.push_back({static_cast<double>(at + 1), weights[at] / *total});
    }
  }
  lane.give_number(fork(lane, ways));
}

}  // namespace tare::routines
