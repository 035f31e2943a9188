// Moves one dial at a time until the checks pass, then gives back what was not needed and trades
// dear moves for cheap ones.
#include "runtime/analysis/search/group_search.h"

#include <algorithm>
#include <cmath>

#include "compiler/kernel/portable_math.h"
#include "support/values/tolerance.h"

namespace tare::search {
namespace {

constexpr Effort kBrisk{.single_steps = 8, .stride = 1.6, .trials = 400, .precision = 2e-7};
constexpr Effort kFrugal{
    .single_steps = 2, .stride = 2, .trials = 70, .precision = 2e-7, .goes_far = false};
constexpr int kMostRounds = 200;
constexpr size_t kMostTrials = 200'000;
// Less progress than this in a round ends the rounds.
constexpr double kProgress = 1e-5;
constexpr double kGridPoints = 5000;
// With more dials than this, a grid is too coarse to find anything.
constexpr size_t kMostGridDials = 4;
// How far a grid goes where no `range:` ends it, in multiples of today's value.
constexpr double kGridReach = 4;

// Today's value and up to `count` others, spread evenly.
std::vector<double> spread(const Dial& dial, int count) {
  const auto end = [&](double declared, double side) {
    return std::fabs(declared) < kLargestWhole ? declared
                                               : dial.today + (side * kGridReach * dial.scale());
  };
  const double low = end(dial.range.low, -1);
  const double high = end(dial.range.high, 1);
  std::vector<double> values{dial.today};
  for (int at = 0; at < count; ++at) {
    const double value = dial.allowed(std::lerp(low, high, at / (count - 1.0)));
    if (value != dial.today && value != values.back()) values.push_back(value);
  }
  return values;
}

// Values between a setting and today's, the nearest to today's first, and one just beyond it.
std::vector<double> retreats(const Setting& setting) {
  const Dial& dial = setting.dial;
  const double move = setting.value - dial.today;
  std::vector<double> values{dial.today};
  for (const double share : {0.5, 0.2, 0.05, 0.01})
    values.push_back(dial.allowed(setting.value - (move * share)));
  for (const double steps : {2, 1, -1})
    values.push_back(dial.allowed(setting.value - (std::copysign(dial.step, move) * steps)));
  std::erase(values, setting.value);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

std::vector<double> GroupSearch::values() const {
  std::vector<double> values;
  values.reserve(settings_.size());
  for (const Setting* setting : settings_) values.push_back(setting->value);
  return values;
}

void GroupSearch::go_to(const std::vector<double>& values) {
  for (size_t at = 0; at < values.size(); ++at) settings_[at]->value = values[at];
}

double GroupSearch::change() const {
  double sum = 0;
  for (const Setting* setting : settings_) sum += setting->dial.relative_change(setting->value);
  return sum;
}

bool GroupSearch::may_go_on() const { return trials_ < last_trial_.value_or(kMostTrials); }

Steps GroupSearch::measure() {
  co_await Steps::Pause{};
  if (trials_++ == 0 || reading.failing < best_.failing ||
      (reading.failing == best_.failing && change() < best_.change * (1 - 1e-12)))
    best_ = {values(), reading.failing, change()};
}

Steps GroupSearch::move_along(Setting* setting, double may_fail) {
  if (last_trial_ && !may_go_on()) co_return;
  LineSearch line(setting->dial, setting->value, may_fail, last_trial_ ? kFrugal : kBrisk);
  while (const auto value = line.next()) {
    setting->value = *value;
    co_await measure();
    line.record(*value, reading);
  }
  setting->value = line.best();
  reading = line.best_reading();
}

// Tries each dial alone. If none is enough, moves them in turn, the best bargain first.
Steps GroupSearch::descend() {
  double gap = reading.gap;
  std::vector<std::pair<double, Setting*>> bargains;
  for (Setting* setting : settings_) {
    const double before = setting->value;
    co_await move_along(setting, 0);
    const double move = std::fabs(setting->value - before) / setting->dial.scale();
    const double gain = std::sqrt(gap) - std::sqrt(reading.gap);
    bargains.emplace_back(move > 0 && gain > 0 ? gain / move : 0, setting);
    setting->value = before;
  }
  if (settings_.size() == 1) co_return;
  std::ranges::stable_sort(bargains, std::greater{}, &std::pair<double, Setting*>::first);
  for (int round = 0; round < kMostRounds; ++round) {
    for (const auto& bargain : bargains) {
      co_await move_along(bargain.second, 0);
      if (reading.failing == 0) co_return;
    }
    if (reading.gap >= gap * (1 - kProgress) || !may_go_on()) co_return;
    gap = reading.gap;
  }
}

Steps GroupSearch::pull_back() {
  for (Setting* setting : settings_) {
    go_to(best_.values);
    if (setting->value != setting->dial.today) co_await move_along(setting, best_.failing);
  }
}

// Moves one dial back towards today's value, and lets another make up for it.
Steps GroupSearch::trade() {
  for (Setting* given : settings_) {
    for (Setting* taken : settings_) {
      go_to(best_.values);
      if (given->value == given->dial.today || !may_go_on()) break;
      if (given == taken) continue;
      const std::vector<double> tries = retreats(*given);
      for (const double value : tries) {
        const double before = best_.change;
        go_to(best_.values);
        given->value = value;
        co_await move_along(taken, best_.failing);
        if (best_.change < before) break;
      }
    }
  }
}

Steps GroupSearch::shrink() {
  for (int round = 0; round < kMostRounds; ++round) {
    const Point before = best_;
    co_await pull_back();
    co_await trade();
    const bool gained =
        best_.failing < before.failing || best_.change < before.change * (1 - kProgress);
    if (!gained || !may_go_on()) break;
  }
}

// Some answers need dials moved together, where moving any one alone gains nothing. This tries a
// grid, and descends from its most promising point.
Steps GroupSearch::scan() {
  const auto count =
      static_cast<int>(portable::pow(kGridPoints, 1 / static_cast<double>(settings_.size())));
  std::vector<std::vector<double>> axes;
  size_t points = 1;
  for (const Setting* setting : settings_)
    points *= axes.emplace_back(spread(setting->dial, count)).size();
  std::vector<double> nearest = best_.values;
  double least_gap = kUnreadable.gap;
  for (size_t point = 0; point < points && (!last_trial_ || may_go_on()); ++point) {
    for (size_t at = 0, rest = point; at < axes.size(); rest /= axes[at++].size())
      settings_[at]->value = axes[at][rest % axes[at].size()];
    co_await measure();
    if (reading.gap >= least_gap) continue;
    least_gap = reading.gap;
    nearest = values();
  }
  if (best_.failing == 0) co_return;
  go_to(nearest);
  co_await measure();
  co_await descend();
}

Steps GroupSearch::polish(size_t most_trials) {
  last_trial_ = most_trials;
  co_await measure();
  if (reading.failing > 0) {
    co_await run();
  } else {
    co_await shrink();
  }
  go_to(best_.values);
}

Steps GroupSearch::run() {
  co_await measure();
  if (reading.failing == 0) co_return;
  co_await descend();
  co_await shrink();
  const double failing = best_.failing;
  if (failing > 0 && settings_.size() > 1 && settings_.size() <= kMostGridDials) co_await scan();
  if (best_.failing < failing) co_await shrink();
  go_to(best_.values);
}

}  // namespace tare::search
