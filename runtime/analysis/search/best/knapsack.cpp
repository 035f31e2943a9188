// The walk: depth first, the least regret first.
#include "runtime/analysis/search/best/knapsack.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace tare::search {
namespace {

// With more limits than this, two ways seldom use the same of all.
constexpr size_t kMostLimitsToMerge = 6;
constexpr size_t kMostMergedStates = 2'000'000;
constexpr int kDives = 200;

}  // namespace

void BranchAndBound::enter(Level& level) {
  for (size_t at = 0; at < level.limits.size(); ++at)
    level.saved[at] = {low_[level.limits[at]], high_[level.limits[at]]};
}

void BranchAndBound::leave(const Level& level) {
  for (size_t at = 0; at < level.limits.size(); ++at)
    std::tie(low_[level.limits[at]], high_[level.limits[at]]) = level.saved[at];
}

// False if nothing good can come of it.
bool BranchAndBound::take(const Level& level, const Branch& branch, Costs& costs) {
  costs.cost += branch.cost;
  costs.bound += branch.regret;
  for (size_t at = 0; at < level.limits.size(); ++at) {
    const size_t limit = level.limits[at];
    const auto [low, high] = level.saved[at];
    low_[limit] = low + (branch.uses[at] - level.least[at]);
    if (low_[limit] > limits_[limit]) return false;
    high_[limit] = high + (branch.uses[at] - level.most[at]);
    // What can no longer be used up was paid for in vain.
    costs.bound += prices_[limit] * (std::max(limits_[limit] - high_[limit], 0.0) -
                                     std::max(limits_[limit] - high, 0.0));
  }
  return std::max(costs.bound, costs.cost + level.least_cost_below) < walk_.cutoff - least_gain_;
}

// Whether the walk has been here before, having used the same for no greater cost.
bool BranchAndBound::is_repeat(size_t depth, double cost) {
  uint64_t state = depth;
  for (const size_t limit : binding_) {
    constexpr double kDistinctUses = 1e13;
    constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
    state = ((state ^ (state >> 31)) * kOdd) +
            static_cast<uint64_t>(
                std::llround((limits_[limit] - low_[limit]) / spans_[limit] * kDistinctUses));
  }
  if (least_costs_.size() >= kMostMergedStates) least_costs_.clear();
  const auto [known, is_new] = least_costs_.try_emplace(state, cost);
  if (!is_new && known->second <= cost) return true;
  known->second = cost;
  return false;
}

void BranchAndBound::descend(size_t depth, Costs costs) {
  if (depth == levels_.size()) {
    walk_.cutoff = walk_.visit(choice_, costs.cost);
    return;
  }
  if (walk_.merges && is_repeat(depth, costs.cost)) return;
  Level& level = levels_[depth];
  enter(level);
  for (const Branch& branch : level.branches) {
    if (is_cut_short_ || costs.bound + branch.regret >= walk_.cutoff - least_gain_) break;
    if (++branches_ % kBranchesBetweenPauses == 0) is_cut_short_ = !walk_.may_go_on();
    Costs next = costs;
    if (!take(level, branch, next)) continue;
    choice_[level.group] = branch.option;
    descend(depth + 1, next);
  }
  leave(level);
}

bool BranchAndBound::run(Walk walk) {
  if (!has_choices_) return true;
  walk_ = std::move(walk);
  walk_.merges = walk_.merges && binding_.size() <= kMostLimitsToMerge;
  descend(0, {0, root_bound_});
  return !is_cut_short_;
}

BranchAndBound::Size BranchAndBound::estimate(double cutoff) {
  Size size;
  if (!has_choices_) return size;
  walk_.cutoff = cutoff;
  std::mt19937_64 random(1);
  for (int dive = 0; dive < kDives; ++dive) {
    Costs costs{0, root_bound_};
    double width = 1.0 / kDives;
    size_t depth = 0;
    for (; depth < levels_.size() && width > 0; ++depth) {
      Level& level = levels_[depth];
      enter(level);
      std::vector<const Branch*> open;
      for (const Branch& branch : level.branches) {
        if (Costs next = costs; take(level, branch, next)) open.push_back(&branch);
      }
      size.branches += width * static_cast<double>(level.branches.size());
      width *= static_cast<double>(open.size());
      if (!open.empty()) take(level, *open[static_cast<size_t>(random() % open.size())], costs);
    }
    size.choices += width;
    while (depth-- > 0) leave(levels_[depth]);
  }
  return size;
}

}  // namespace tare::search
