// Tries each value with every other dial at the centre.
#include "runtime/analysis/search/best/effects.h"

#include <algorithm>
#include <cmath>

namespace tare::search {
namespace {

// What the language's own tolerance and the rounding of many effects may come to.
constexpr double kLeeway = 4e-12;

double change_from(const Judge& judge, const Point& centre, size_t at, double value) {
  return judge.dial(at).relative_change(value) - judge.dial(at).relative_change(centre[at]);
}

// Nothing if it cannot be part of an answer.
std::optional<Knapsack::Option> option_between(const Measures& centre, const Measures& moved) {
  Knapsack::Option option;
  if (centre.cost != kEndless) option.cost = moved.cost - centre.cost;
  if (!std::isfinite(option.cost)) return {};
  // Where rows have come or gone, the rest cannot be matched up.
  const bool is_alike = moved.excesses.size() == centre.excesses.size();
  const size_t known =
      is_alike ? centre.excesses.size() : std::min(centre.additive, moved.additive);
  for (size_t at = 0; at < known; ++at) {
    const double before = centre.excesses[at].amount;
    const double after = moved.excesses[at].amount;
    if (after == before || !std::isfinite(before)) continue;
    if (std::isnan(after) || after == kEndless) return {};
    option.uses.emplace_back(at, std::max(after - before, -1e100));
  }
  return option;
}

void set_limits(Effects& effects) {
  const std::vector<Excess>& excesses = effects.at_centre.excesses;
  std::vector<double> largest(excesses.size());
  for (const auto& group : effects.knapsack.groups) {
    for (const Knapsack::Option& option : group) {
      for (const auto& [limit, amount] : option.uses)
        largest[limit] = std::max(largest[limit], std::fabs(amount));
    }
  }
  for (size_t at = 0; at < excesses.size(); ++at) {
    const Excess& excess = excesses[at];
    // A strict comparison must rule out a tie, and nothing else.
    const double leeway =
        excess.is_strict ? -kLeeway / 16 * excess.size : kLeeway * (excess.size + largest[at]);
    const double limit = leeway - excess.amount;
    effects.knapsack.limits.push_back(std::isfinite(limit) ? limit : kEndless);
  }
}

}  // namespace

Point Effects::point_of(const Choice& choice) const {
  Point point(choice.size());
  for (size_t at = 0; at < choice.size(); ++at) point[at] = values[at][choice[at]];
  return point;
}

void Effects::add_limit(double limit, const std::function<double(size_t, double)>& use) {
  for (size_t at = 0; at < values.size(); ++at) {
    for (size_t option = 1; option < values[at].size(); ++option)
      knapsack.groups[at][option].uses.emplace_back(knapsack.limits.size(),
                                                    use(at, values[at][option]));
  }
  knapsack.limits.push_back(limit);
}

std::optional<Effects> effects_around(Judge& judge, const Point& centre, const Values& values,
                                      bool only_additive,
                                      const std::function<void(const Point&)>& tried) {
  const bool measures = !only_additive || judge.has_additive_checks() ||
                        (judge.aim().cost && judge.has_additive_cost());
  const auto measure = [&](const Point& point) {
    return measures ? judge.measure(point, only_additive) : Measures{0};
  };
  std::optional<Measures> at_centre = measure(centre);
  if (!at_centre) return {};
  Effects effects{centre, std::move(*at_centre)};
  Point point = centre;
  for (size_t at = 0; at < centre.size(); point[at] = centre[at], ++at) {
    std::vector<double>& kept = effects.values.emplace_back(1, centre[at]);
    std::vector<Knapsack::Option>& group = effects.knapsack.groups.emplace_back(1);
    for (const double value : values[at]) {
      point[at] = value;
      const std::optional<Measures> moved = measure(point);
      if (tried) tried(point);
      std::optional<Knapsack::Option> option =
          moved ? option_between(effects.at_centre, *moved) : std::nullopt;
      if (!option) continue;
      if (!judge.aim().cost) option->cost = change_from(judge, centre, at, value);
      kept.push_back(value);
      group.push_back(std::move(*option));
    }
  }
  set_limits(effects);
  if (judge.aim().most_changes == kEndless) return effects;
  const auto changes = [&](size_t at, double value) {
    return value != judge.dial(at).today ? 1.0 : 0.0;
  };
  double left = judge.aim().most_changes;
  for (size_t at = 0; at < centre.size(); ++at) left -= changes(at, centre[at]);
  effects.add_limit(
      left, [&](size_t at, double value) { return changes(at, value) - changes(at, centre[at]); });
  return effects;
}

void aim_at_least_change(Effects& effects, const Judge& judge, double allowance) {
  Knapsack& knapsack = effects.knapsack;
  for (size_t at = 0; at < knapsack.groups.size(); ++at) {
    for (size_t index = 1; index < knapsack.groups[at].size(); ++index) {
      Knapsack::Option& option = knapsack.groups[at][index];
      option.uses.emplace_back(knapsack.limits.size(), option.cost);
      option.cost = change_from(judge, effects.centre, at, effects.values[at][index]);
    }
  }
  knapsack.limits.push_back(allowance);
}

Choice nearest_to_passing(const Effects& effects) {
  constexpr size_t kMovesForDial = 8;
  const Knapsack& knapsack = effects.knapsack;
  const size_t checks = effects.at_centre.excesses.size();
  std::vector<double> used(knapsack.limits.size());
  // Puts the option in or takes it out, and gives what that adds to the sum of squares.
  const auto shift = [&](const Knapsack::Option& option, double sign) {
    double added = 0;
    for (const auto& [limit, amount] : option.uses) {
      const double before = std::max(used[limit] - knapsack.limits[limit], 0.0);
      used[limit] += sign * amount;
      const double after = std::max(used[limit] - knapsack.limits[limit], 0.0);
      if (limit < checks) added += (after * after) - (before * before);
    }
    return added;
  };
  const auto keeps_own_limits = [&] {
    return std::ranges::equal(std::span(used).subspan(checks),
                              std::span(knapsack.limits).subspan(checks), std::less_equal{});
  };
  Choice choice(knapsack.groups.size());
  // Gives the gain, and puts the dial's best option in `found`.
  const auto best_move = [&](size_t at, size_t& found) {
    const auto& group = knapsack.groups[at];
    const double without = shift(group[choice[at]], -1);
    double most = 0;
    found = choice[at];
    for (size_t option = 0; option < group.size(); ++option) {
      const double gain = -(without + shift(group[option], 1));
      if (option != choice[at] && gain > most * (1 + 1e-9) && keeps_own_limits())
        std::tie(most, found) = std::pair(gain, option);
      shift(group[option], -1);
    }
    shift(group[choice[at]], 1);
    return most;
  };
  for (size_t round = 0; round < kMovesForDial; ++round) {
    std::vector<std::pair<double, size_t>> gains;
    size_t option = 0;
    for (size_t at = 0; at < choice.size(); ++at) {
      if (const double gain = best_move(at, option); gain > 0) gains.emplace_back(-gain, at);
    }
    std::ranges::sort(gains);
    for (const auto& [gain, at] : gains) {
      best_move(at, option);
      shift(knapsack.groups[at][std::exchange(choice[at], option)], -1);
      shift(knapsack.groups[at][option], 1);
    }
  }
  return choice;
}

}  // namespace tare::search
