// What is done before a walk: drops what cannot matter, prices the limits, and orders the groups.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/analysis/search/best/knapsack.h"

namespace tare::search {
namespace {

constexpr int kPricingRounds = 300;
constexpr double kPriceStepDecay = 0.96;
constexpr int kMostNarrowings = 4;

// What every cost is a multiple of, if they are all whole thousandths; otherwise 0.
double grain_of(const Knapsack& problem) {
  constexpr double kThousand = 1000;
  int64_t grain = 0;
  for (const auto& group : problem.groups) {
    for (const Knapsack::Option& option : group) {
      const double scaled = option.cost * kThousand;
      const double whole = std::round(scaled);
      if (std::fabs(scaled) > 1e12 || std::fabs(scaled - whole) > 1e-8) return 0;
      grain = std::gcd(grain, static_cast<int64_t>(whole));
    }
  }
  return static_cast<double>(grain) / kThousand;
}

}  // namespace

BranchAndBound::BranchAndBound(const Knapsack& problem)
    : limits_(problem.limits), prices_(limits_.size()), choice_(problem.groups.size()) {
  std::vector<size_t> places(limits_.size());
  for (const auto& group : problem.groups) {
    Level& level = levels_.emplace_back(Level{.group = levels_.size()});
    for (const Knapsack::Option& option : group) {
      for (const auto& use : option.uses) level.limits.push_back(use.first);
    }
    std::ranges::sort(level.limits);
    level.limits.erase(std::unique(level.limits.begin(), level.limits.end()), level.limits.end());
    for (size_t at = 0; at < level.limits.size(); ++at) places[level.limits[at]] = at;
    for (const Knapsack::Option& option : group) {
      Branch& branch = level.branches.emplace_back(
          Branch{level.branches.size(), option.cost, 0, std::vector<double>(level.limits.size())});
      for (const auto& [limit, amount] : option.uses) branch.uses[places[limit]] += amount;
    }
  }
  measure_reach();
  for (int round = 0; has_choices_ && round < kMostNarrowings && drop_what_cannot_fit(); ++round)
    measure_reach();
  if (!has_choices_) return;
  drop_slack_limits();
  least_gain_ = 0.999 * grain_of(problem);
  find_prices();
  put_in_order();
}

void BranchAndBound::measure_reach() {
  low_.assign(limits_.size(), 0);
  high_ = low_;
  for (Level& level : levels_) {
    if (level.branches.empty()) {
      has_choices_ = false;
      return;
    }
    level.least = level.most = level.branches.front().uses;
    for (size_t at = 0; at < level.limits.size(); ++at) {
      for (const Branch& branch : level.branches) {
        level.least[at] = std::min(level.least[at], branch.uses[at]);
        level.most[at] = std::max(level.most[at], branch.uses[at]);
      }
      low_[level.limits[at]] += level.least[at];
      high_[level.limits[at]] += level.most[at];
    }
  }
  has_choices_ = std::ranges::equal(low_, limits_, std::less_equal{});
}

bool BranchAndBound::drop_what_cannot_fit() {
  size_t dropped = 0;
  for (Level& level : levels_) {
    dropped += std::erase_if(level.branches, [&](const Branch& branch) {
      for (size_t at = 0; at < level.limits.size(); ++at) {
        const size_t limit = level.limits[at];
        if (low_[limit] - level.least[at] + branch.uses[at] > limits_[limit]) return true;
      }
      return false;
    });
  }
  return dropped > 0;
}

void BranchAndBound::drop_slack_limits() {
  for (Level& level : levels_) {
    size_t kept = 0;
    for (size_t at = 0; at < level.limits.size(); ++at) {
      if (high_[level.limits[at]] <= limits_[level.limits[at]]) continue;
      for (Branch& branch : level.branches) branch.uses[kept] = branch.uses[at];
      level.limits[kept++] = level.limits[at];
    }
    level.limits.resize(kept);
    level.saved.resize(kept);
    for (Branch& branch : level.branches) branch.uses.resize(kept);
  }
  for (size_t limit = 0; limit < limits_.size(); ++limit) {
    spans_.push_back(high_[limit] - low_[limit]);
    if (high_[limit] > limits_[limit]) binding_.push_back(limit);
  }
}

double BranchAndBound::priced(const Level& level, const Branch& branch) const {
  double total = branch.cost;
  for (size_t at = 0; at < level.limits.size(); ++at)
    total += prices_[level.limits[at]] * branch.uses[at];
  return total;
}

// No choice within the limits costs less than the cheapest at these prices, with their worth taken
// off.
double BranchAndBound::bound_and_slopes(std::vector<double>& slopes) const {
  double bound = 0;
  for (const size_t limit : binding_) {
    bound -= prices_[limit] * limits_[limit];
    slopes[limit] = -limits_[limit];
  }
  for (const Level& level : levels_) {
    const Branch* cheapest = &level.branches.front();
    double least = std::numeric_limits<double>::infinity();
    for (const Branch& branch : level.branches) {
      if (const double total = priced(level, branch); total < least)
        std::tie(least, cheapest) = std::pair(total, &branch);
    }
    bound += least;
    for (size_t at = 0; at < level.limits.size(); ++at)
      slopes[level.limits[at]] += cheapest->uses[at];
  }
  return bound;
}

// Subgradient ascent, with each limit and the cost measured by how far they can vary.
void BranchAndBound::find_prices() {
  double cost_span = 0;
  for (const Level& level : levels_) {
    const auto [least, most] = std::ranges::minmax_element(level.branches, {}, &Branch::cost);
    cost_span += most->cost - least->cost;
  }
  least_gain_ = std::max(least_gain_, 1e-13 * cost_span);
  std::vector<double> slopes(limits_.size());
  std::vector<double> best_prices = prices_;
  root_bound_ = bound_and_slopes(slopes);
  double step = cost_span;
  for (int round = 0; round < kPricingRounds && step > 0; ++round, step *= kPriceStepDecay) {
    double length = 0;
    for (const size_t limit : binding_) {
      slopes[limit] = slopes[limit] < 0 && prices_[limit] == 0 ? 0 : slopes[limit] / spans_[limit];
      length += slopes[limit] * slopes[limit];
    }
    if (length == 0) break;
    for (const size_t limit : binding_)
      prices_[limit] = std::max(
          0.0, prices_[limit] + (step * slopes[limit] / std::sqrt(length) / spans_[limit]));
    if (const double bound = bound_and_slopes(slopes); bound > root_bound_) {
      root_bound_ = bound;
      best_prices = prices_;
    }
  }
  prices_ = std::move(best_prices);
}

// The groups whose choice is in doubt come last, where a walk goes back to first.
void BranchAndBound::put_in_order() {
  for (Level& level : levels_) {
    for (Branch& branch : level.branches) branch.regret = priced(level, branch);
    std::ranges::stable_sort(level.branches, {}, &Branch::regret);
    const double least = level.branches.front().regret;
    for (Branch& branch : level.branches) branch.regret -= least;
  }
  std::ranges::stable_sort(levels_, std::greater{}, [](const Level& level) {
    return level.branches.size() > 1 ? level.branches[1].regret
                                     : std::numeric_limits<double>::infinity();
  });
  for (size_t depth = levels_.size(); depth-- > 1;) {
    const Level& below = levels_[depth];
    levels_[depth - 1].least_cost_below =
        below.least_cost_below + std::ranges::min_element(below.branches, {}, &Branch::cost)->cost;
  }
  measure_reach();
}

}  // namespace tare::search
