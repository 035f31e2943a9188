// Sequential separable programming in a trust region. Strides are round numbers, so answers are
// short, and what one dial gives up another can take exactly.
#include "runtime/analysis/search/best/climb.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/kernel/portable_math.h"

namespace tare::search {
namespace {

// Reaches are shares of a dial's size.
struct Gait {
  double first_reach;
  double last_reach;
  int rungs;
  double least_gain;  // as a share, for a round to count as progress
  int most_laps;
};
constexpr Gait kAdditiveGait{16, 1e-7, 8, 1e-10, 4};
constexpr Gait kTangledGait{4, 1e-7, 6, 1e-9, 3};
constexpr Gait kDearGait{0.3, 1e-3, 3, 1e-3, 2};
constexpr Gait kGivingGait{1, 1e-3, 5, 1e-4, 1};
// An `==` holds only to the last digits.
constexpr double kLastReachWhileFailing = 1e-13;
constexpr int kMostClimbingRounds = 400;
constexpr int kMostCorrections = 5;
constexpr size_t kPausesInProposal = 30;
constexpr double kWorkInProposal = 1e7;

// The greatest of 1, 2, 3 and 5 times a power of ten that is at most `amount`.
double round_stride(double amount) {
  const double decade = portable::pow(10, std::floor(portable::log10(amount) + 1e-9));
  for (const double digit : {5, 3, 2}) {
    if (digit * decade <= amount * (1 + 1e-9)) return digit * decade;
  }
  return decade;
}

class Climber {
 public:
  Climber(Judge& judge, Trial start, const Climb& how)
      : judge_(judge),
        how_(how),
        gait_(judge.is_dear()       ? kDearGait
              : how.gives_back      ? kGivingGait
              : judge.is_additive() ? kAdditiveGait
                                    : kTangledGait),
        at_(std::move(start)),
        ceiling_(at_.score.cost),
        last_work_(judge.work() + how.most_work) {
    for (size_t dial = 0; dial < judge.size(); ++dial) {
      if (judge.matters(dial) && (how.held.empty() || !how.held[dial])) free_.push_back(dial);
    }
  }

  Trial run() && {
    for (int lap = 0; lap < gait_.most_laps; ++lap) {
      const Score before = at_.score;
      run_lap();
      if (!is_worthwhile(at_.score, before)) break;
    }
    return std::move(at_);
  }

 private:
  void run_lap() {
    reach_ = gait_.first_reach;
    Values fruitless;
    while (rounds_++ < kMostClimbingRounds && judge_.work() < last_work_) {
      const bool needs_digits = !at_.score.passes() && !judge_.is_dear();
      if (reach_ < (needs_digits ? kLastReachWhileFailing : gait_.last_reach)) return;
      const Values values = values_in_reach();
      if (std::ranges::all_of(values, &std::vector<double>::empty)) return;
      const Trial before = at_;
      if (values != fruitless || !judge_.is_additive()) take_round(values);
      if (at_.point == before.point) fruitless = values;
      reach_ = is_worthwhile(at_.score, before.score)
                   ? std::min(4 * reach_, 4 * longest_move(before.point))
                   : reach_ / (judge_.is_additive() ? 30 : 4);
    }
  }

  bool is_better(const Score& one, const Score& other) const {
    if (!how_.gives_back) return is_progress(one, other);
    return one.passes() && !is_clearly_below(ceiling_, one.cost) &&
           is_clearly_below(one.change, other.change);
  }

  bool is_worthwhile(const Score& one, const Score& other) const {
    const auto gains = [&](double now, double then) {
      return now < then && (then == kEndless || then - now > gait_.least_gain * std::fabs(then));
    };
    if (how_.gives_back) return gains(one.change, other.change);
    return other.passes() ? gains(one.cost, other.cost)
                          : one.failing < other.failing || gains(one.gap, other.gap);
  }

  double size_of(size_t at) const {
    const Dial& dial = judge_.dial(at);
    const double width = dial.range.high - dial.range.low;
    const double size = std::max(
        {std::fabs(at_.point[at]), std::fabs(dial.today), std::min(10 * dial.step, width)});
    if (dial.today != 0 || dial.step > 0) return std::min(size, std::max(width, dial.step));
    return std::max(size, dial.is_bounded() && width > 0 ? width / 10 : 1);
  }

  double longest_move(const Point& from) const {
    double longest = 0;
    for (const size_t at : free_) {
      // By the size that it had, so that a dial that keeps growing gathers speed.
      const double size =
          std::min(size_of(at), std::max(std::fabs(from[at]), judge_.dial(at).scale()));
      longest = std::max(longest, std::fabs(at_.point[at] - from[at]) / size);
    }
    return longest;
  }

  // How far all dials may move together, in their sizes.
  double whole_reach() const {
    return judge_.is_additive() ? kEndless : reach_ * static_cast<double>(free_.size());
  }

  Values values_in_reach() const {
    Values values(judge_.size());
    for (const size_t at : free_) {
      const Dial& dial = judge_.dial(at);
      const double value = at_.point[at];
      std::vector<double>& near = values[at];
      near = strides_from(dial, value, std::max(reach_ * size_of(at), dial.step), gait_.rungs);
      near.push_back(dial.today);
      if (!how_.favourite.empty()) near.push_back(how_.favourite[at]);
      std::ranges::sort(
          near, {}, [&](double other) { return std::pair(std::fabs(other - dial.today), other); });
      near.erase(std::unique(near.begin(), near.end()), near.end());
      std::erase_if(near, [&](double other) {
        return other == value ||
               std::fabs(other - value) > whole_reach() * size_of(at) * (1 + 1e-9);
      });
    }
    return values;
  }

  void take_round(const Values& values) {
    Trial next = at_;
    const auto consider = [&](const Point& point) {
      Trial tried = judge_.trial(point);
      const Score score = tried.score;
      if (is_better(score, next.score)) next = std::move(tried);
      return score;
    };
    // Where effects add up, the knapsack knows what each move alone would give.
    const bool tries_each =
        !judge_.is_additive() || at_.score.cost == kEndless || !is_near_enough_to_measure();
    std::optional<Effects> effects =
        effects_around(judge_, at_.point, values, false, [&](const Point& point) {
          if (tries_each) consider(point);
        });
    if (effects) {
      if (how_.gives_back)
        aim_at_least_change(*effects, judge_,
                            ceiling_ - at_.score.cost + (1e-13 * std::fabs(ceiling_)));
      if (!judge_.is_additive()) {
        effects->add_limit(whole_reach() * (1 + 1e-9), [&](size_t at, double value) {
          return std::fabs(value - at_.point[at]) / size_of(at);
        });
      }
      const Choice mended = at_.score.passes() ? Choice() : nearest_to_passing(*effects);
      try_proposals(*effects, consider);
      if (!next.score.passes()) consider(effects->point_of(mended));
    }
    at_ = std::move(next);
  }

  // Not where a check is a fault, which says nothing of the way out.
  bool is_near_enough_to_measure() const { return at_.score.gap < 1e150; }

  // Where a proposal fails a check, the next leaves room for what was not foreseen.
  void try_proposals(Effects& effects, const std::function<Score(const Point&)>& consider) {
    for (int attempt = 1; attempt <= kMostCorrections; ++attempt) {
      const std::optional<Choice> choice = proposal(effects.knapsack);
      if (!choice) return;
      const Point point = effects.point_of(*choice);
      if (consider(point).passes()) return;
      const std::optional<Measures> measures = judge_.measure(point, false);
      if (!measures || measures->excesses.size() != effects.at_centre.excesses.size()) return;
      std::vector<double> used(effects.knapsack.limits.size());
      for (size_t at = 0; at < choice->size(); ++at) {
        for (const auto& [limit, amount] : effects.knapsack.groups[at][(*choice)[at]].uses)
          used[limit] += amount;
      }
      bool has_learnt = false;
      for (size_t limit = 0; limit < measures->excesses.size(); ++limit) {
        const Excess& excess = measures->excesses[limit];
        if (!(excess.amount > 1e-12 * excess.size) || excess.amount == kEndless) continue;
        effects.knapsack.limits[limit] = used[limit] - (excess.amount * (1 + (0.2 * attempt)));
        has_learnt = true;
      }
      if (!has_learnt) return;
    }
  }

  std::optional<Choice> proposal(const Knapsack& knapsack) {
    judge_.add_work(kWorkInProposal);
    std::optional<Choice> best;
    size_t pauses = kPausesInProposal + (judge_.size() / 10);
    BranchAndBound(knapsack).run({
        .cutoff = at_.score.passes() ? 0 : kEndless,
        .visit =
            [&](const Choice& choice, double cost) {
              best = choice;
              return cost;
            },
        .may_go_on = [&] { return --pauses > 0; },
    });
    return best;
  }

  Judge& judge_;
  const Climb& how_;
  Gait gait_;
  Trial at_;
  double ceiling_;  // on the cost, while it gives back
  double last_work_;
  std::vector<size_t> free_;
  double reach_ = 0;
  int rounds_ = 0;
};

}  // namespace

std::vector<double> strides_from(const Dial& dial, double value, double reach, int rungs) {
  // Few rungs are spread more widely.
  const double fall = rungs <= 3 ? 0.4 : 0.9;
  const double unit = dial.step > 0 ? dial.step : 1;
  // Only a `range:` says that the other sign makes sense.
  const bool may_cross = value == 0 || dial.is_bounded();
  const double farthest = std::max(value - dial.range.low, dial.range.high - value);
  std::vector<double> values;
  double stride = std::min(reach, 2 * farthest) / unit;
  for (int rung = 0; rung < rungs && stride > 1e-300; ++rung, stride *= fall) {
    stride = round_stride(stride);
    if (dial.step > 0 && stride < 1) stride = 1;
    for (const double other : {value - (stride * unit), value + (stride * unit)})
      values.push_back(dial.allowed(other * value < 0 && !may_cross ? 0 : other));
    if (dial.step > 0 && stride == 1) break;
  }
  return values;
}

Trial climb(Judge& judge, Trial start, const Climb& how) {
  return Climber(judge, std::move(start), how).run();
}

}  // namespace tare::search
