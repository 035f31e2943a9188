// What adds up rules combinations out unseen. The rest are tried in batches.
#include "runtime/analysis/search/best/exhaust.h"

#include <algorithm>
#include <cmath>

#include "runtime/analysis/search/best/climb.h"

namespace tare::search {
namespace {

constexpr double kMostValues = 200'000;
constexpr double kWorkInBranch = 150;
// A branch that is looked up among those that came before.
constexpr double kWorkInMergedBranch = 1500;
constexpr double kWorkToMeasure = 200'000;
constexpr size_t kMostValuesInBatch = size_t{1} << 18;

bool exhaust(Judge& judge, Effects& effects, double last_work) {
  const Score centre = judge.best().score;
  const bool knows_cost = judge.has_additive_cost() && effects.at_centre.cost != kEndless;
  const double centre_cost = judge.aim().cost ? effects.at_centre.cost : centre.change;
  const auto cutoff = [&] {
    const Score& best = judge.best().score;
    return knows_cost && best.passes() ? best.cost - centre_cost : kEndless;
  };
  const bool is_sure = knows_cost && judge.is_additive() &&
                       std::ranges::all_of(effects.at_centre.excesses, [](const Excess& excess) {
                         return std::isfinite(excess.amount);
                       });
  BranchAndBound tree(effects.knapsack);
  if (!is_sure) {
    const BranchAndBound::Size size = tree.estimate(cutoff());
    if (judge.work() + (size.branches * kWorkInBranch) + (size.choices * judge.work_for_point()) >
        last_work)
      return false;
  }

  // Batches grow while nothing better turns up, since each find cuts the rest of the walk.
  std::vector<double> batch;
  size_t batch_size = judge.size();
  const auto try_batch = [&] {
    const double before = cutoff();
    judge.scores(batch);
    batch.clear();
    batch_size = cutoff() < before ? judge.size() : std::min(2 * batch_size, kMostValuesInBatch);
  };
  const bool is_done = tree.run({
      .cutoff = cutoff(),
      .visit =
          [&](const Choice& choice, double /*cost*/) {
            for (size_t at = 0; at < choice.size(); ++at)
              batch.push_back(effects.values[at][choice[at]]);
            if (batch.size() >= batch_size) try_batch();
            return cutoff();
          },
      .may_go_on =
          [&] {
            judge.add_work((is_sure ? kWorkInMergedBranch : kWorkInBranch) *
                           BranchAndBound::kBranchesBetweenPauses);
            return judge.work() < last_work;
          },
      .merges = is_sure,
  });
  try_batch();
  return is_done;
}

// Nothing if they are too many.
std::optional<Values> every_value(const Judge& judge, double most) {
  const Trial& best = judge.best();
  // Without a cost, no dial need move further than all have together.
  const double most_change =
      !judge.aim().cost && best.score.passes() ? best.score.change : kEndless;
  Values values(judge.size());
  for (size_t at = 0; at < judge.size() && judge.aim().most_changes > 0; ++at) {
    const Dial& dial = judge.dial(at);
    if (!judge.matters(at)) continue;
    if (dial.step == 0) return {};
    const double reach = most_change * dial.scale();
    if (dial.is_capped && std::fabs(dial.today) + reach > dial.range.high) return {};
    const double first = std::floor(std::max(dial.range.low, dial.today - reach) / dial.step);
    const double steps =
        std::ceil(std::min(dial.range.high, dial.today + reach) / dial.step) - first;
    most -= steps;
    if (!(most >= 0)) return {};
    std::vector<double>& all = values[at];
    all.push_back(dial.today);
    for (int64_t step = 0; step <= static_cast<int64_t>(steps); ++step)
      all.push_back(dial.allowed((first + static_cast<double>(step)) * dial.step));
    std::ranges::sort(
        all, {}, [&](double value) { return std::pair(std::fabs(value - dial.today), value); });
    all.erase(std::unique(all.begin(), all.end()), all.end());
    std::erase(all, best.point[at]);
  }
  return values;
}

}  // namespace

bool exhaust_all(Judge& judge, double most_work) {
  const double last_work = judge.work() + most_work;
  const std::optional<Values> values =
      every_value(judge, std::min(kMostValues, most_work / kWorkToMeasure));
  if (!values) return false;
  std::optional<Effects> effects = effects_around(judge, Point(judge.best().point), *values, true);
  return effects && exhaust(judge, *effects, last_work);
}

void exhaust_neighbours(Judge& judge, size_t dials, double most_work) {
  constexpr double kStepsAway = 5;
  constexpr int kRungs = 4;
  const double last_work = judge.work() + most_work;
  const Point centre = judge.best().point;
  Values values(judge.size());
  for (size_t at = 0; at < judge.size(); ++at) {
    const Dial& dial = judge.dial(at);
    if (dial.step == 0 || !judge.matters(at)) continue;
    std::vector<double>& near = values[at];
    near = strides_from(dial, centre[at], kStepsAway * dial.step, kRungs);
    near.push_back(dial.today);
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    std::erase(near, centre[at]);
  }
  std::optional<Effects> effects = effects_around(judge, centre, values, true);
  if (!effects) return;
  effects->add_limit(static_cast<double>(dials),
                     [](size_t /*at*/, double /*value*/) { return 1.0; });
  exhaust(judge, *effects, last_work);
}

}  // namespace tare::search
