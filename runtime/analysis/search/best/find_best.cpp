// Climbs first, then tries for a proof, and failing that looks further afield.
#include "runtime/analysis/search/best/find_best.h"

#include <algorithm>
#include <cmath>

#include "compiler/kernel/portable_math.h"
#include "runtime/analysis/search/best/climb.h"
#include "runtime/analysis/search/best/evolve.h"
#include "runtime/analysis/search/best/exhaust.h"

namespace tare::search {
namespace {

// Roughly, for what a time limit allows.
constexpr double kWorkInSecond = 5e9;
constexpr double kProvingWork = 5 * kWorkInSecond;
// The least change is mostly found already, and is wanted at once.
constexpr double kConfirmingWork = kWorkInSecond / 4;
constexpr double kWanderingWork = kWorkInSecond;
constexpr double kRefittingWork = 2 * kWorkInSecond;
constexpr int kEvolutions = 3;
// Chance finds little among more dials than this.
constexpr size_t kMostEvolvedDials = 200;
constexpr size_t kFewDials = 12;
constexpr double kMostSubsets = 100;
constexpr int kMostRefitsInTurn = 12;

Point point_on(const Panel& panel) {
  Point point(panel.settings.size());
  std::ranges::transform(panel.settings, point.begin(), &Setting::value);
  return point;
}

double shortened(double value, int digits) {
  if (value == 0) return 0;
  const double unit = portable::pow(10, std::floor(portable::log10(std::fabs(value))) + 1 - digits);
  return std::round(value / unit) * unit;
}

class BestSearch {
 public:
  BestSearch(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace, const Aim& aim)
      : inquiry_(inquiry),
        fits_(fits),
        panel_(panel),
        pace_(pace),
        start_(point_on(panel)),
        refits_(moves_fit_that_counts(aim)),
        judge_(inquiry, panel, pace, aim, refits_ ? &fits : nullptr) {
    judge_.take_as_best({start_});
  }

  bool run() {
    judge_.trial(start_);
    judge_.trial(judge_.today());
    // A search along each dial has come first, and passed.
    const bool only_confirms = !judge_.aim().cost && judge_.best().score.passes();
    if (only_confirms) return exhaust_all(judge_, proving_work(kConfirmingWork));
    if (refits_) climb_and_fit_by_turns();
    if (judge_.aim().most_changes < static_cast<double>(judge_.size())) choose_dials();
    climb(judge_, judge_.best(), {.most_work = refits_ ? kRefittingWork : kEndless});
    bool is_proved = exhaust_all(judge_, proving_work(kProvingWork));
    if (!is_proved) {
      const Score before = judge_.best().score;
      wander();
      // A better answer rules out more.
      if (judge_.has_additive_cost() && is_progress(judge_.best().score, before))
        is_proved = exhaust_all(judge_, proving_work(kConfirmingWork));
    }
    if (judge_.best().score.passes()) tidy_up();
    return is_proved;
  }

  void leave_best() {
    for (size_t at = 0; at < judge_.size(); ++at)
      panel_.settings[at].value = judge_.best().point[at];
  }

 private:
  bool moves_fit_that_counts(const Aim& aim) const {
    const auto moves_fit = [&](const Setting& one) { return fits_.depend_on(one.dial.knob); };
    const auto reads_fit = [&](const WeighedCheck& one) {
      return fits_.feed(panel_.reads_of(*one.check));
    };
    return std::ranges::any_of(panel_.settings, moves_fit) &&
           (std::ranges::any_of(panel_.checks(), reads_fit) ||
            (aim.cost && fits_.feed(reads_of(inquiry_.model(), aim.cost))));
  }

  // Time that was offered may go into a proof.
  double proving_work(double usual) const {
    const double seconds = pace_.seconds_allowed();
    return seconds == kEndless ? usual : std::max(usual, seconds * kWorkInSecond);
  }

  // With the fits held, trials are quick and effects often add up.
  void climb_and_fit_by_turns() {
    Judge held(inquiry_, panel_, pace_, judge_.aim(), nullptr);
    Point point = judge_.best().point;
    judge_.trial(point);
    for (int round = 0; round < kMostRefitsInTurn; ++round) {
      held.take_as_best({point});
      Trial next = climb(held, held.trial(point));
      if (next.point == point) return;
      point = std::move(next.point);
      judge_.trial(point);
    }
  }

  // Which dials to move cannot be told from short strides.
  void choose_dials() {
    const Trial today = judge_.trial(judge_.today());
    std::vector<size_t> dials;
    for (size_t at = 0; at < judge_.size(); ++at) {
      if (judge_.matters(at)) dials.push_back(at);
    }
    const auto moved = std::min(static_cast<size_t>(judge_.aim().most_changes), dials.size());
    double subsets = 1;
    for (size_t at = 0; at < moved; ++at)
      subsets *= static_cast<double>(dials.size() - at) / static_cast<double>(at + 1);
    const double last_work = judge_.work() + kProvingWork;
    if (!refits_) {
      // Where each would go if all could move shows what moving it is worth.
      Judge unlimited(inquiry_, panel_, pace_, {judge_.aim().cost}, nullptr);
      const Trial favourite = climb(unlimited, unlimited.trial(today.point));
      climb(judge_, today, {.favourite = favourite.point});
    }
    if (subsets > kMostSubsets) return;
    std::vector<char> is_held(dials.size(), 1);
    std::fill_n(is_held.begin(), moved, 0);
    do {
      Climb how{.held = std::vector(judge_.size(), true)};
      for (size_t at = 0; at < dials.size(); ++at) how.held[dials[at]] = is_held[at] != 0;
      climb(judge_, today, how);
    } while (std::ranges::next_permutation(is_held).found && judge_.work() < last_work);
  }

  void wander() {
    // Far away, a fit follows the dials to where all is 0, and every price is right.
    if (refits_ && judge_.best().score.passes()) return;
    const bool may_mislead = !judge_.is_additive() || !judge_.best().score.passes();
    if (judge_.size() <= (may_mislead ? kMostEvolvedDials : kFewDials)) {
      for (int attempt = 0; attempt < kEvolutions; ++attempt) {
        if (judge_.is_dear() && judge_.best().score.passes() && attempt > 0) break;
        const Trial found = evolve(judge_, attempt, kWanderingWork);
        if (found.point.empty()) break;
        if (found.point != judge_.best().point || attempt == 0 || !judge_.is_additive())
          climb(judge_, judge_.trial(found.point), {.most_work = kProvingWork});
      }
    }
    if (judge_.is_additive()) return;
    // Effects that do not add up hide good exchanges of steps from a climb.
    constexpr size_t kMostExchanged = 4;
    const double last_work = judge_.work() + (2 * kWanderingWork);
    for (size_t dials = 2; dials <= kMostExchanged && judge_.work() < last_work;) {
      const Score before = judge_.best().score;
      exhaust_neighbours(judge_, dials, last_work - judge_.work());
      dials = is_progress(judge_.best().score, before) ? 2 : dials + 1;
    }
  }

  // Takes back the changes and the digits that gain nothing.
  void tidy_up() {
    if (judge_.aim().cost && !judge_.has_additive_cost())
      climb(judge_, judge_.best(), {.gives_back = true, .most_work = kWanderingWork});
    const double cost = judge_.best().score.cost;
    const auto takes = [&](const Point& point) {
      if (point == judge_.best().point) return true;
      Trial tried = judge_.trial(point);
      if (!tried.score.passes() || tried.score.cost > cost + (1e-10 * std::fabs(cost)))
        return false;
      judge_.take_as_best(std::move(tried));
      return true;
    };
    const auto shorten = [&](size_t first, size_t end) {
      constexpr int kMostDigits = 8;
      for (int digits = 1; digits <= kMostDigits; ++digits) {
        Point point = judge_.best().point;
        for (size_t at = first; at < end; ++at) {
          const Dial& dial = judge_.dial(at);
          if (dial.step == 0 && point[at] != dial.today)
            point[at] = dial.allowed(shortened(point[at], digits));
        }
        if (takes(point)) return;
      }
    };
    shorten(0, judge_.size());
    for (size_t at = 0; at < judge_.size(); ++at) {
      Point point = judge_.best().point;
      point[at] = judge_.dial(at).today;
      if (!takes(point)) shorten(at, at + 1);
    }
  }

  Inquiry& inquiry_;
  SavedFits& fits_;
  Panel& panel_;
  Pace& pace_;
  Point start_;
  bool refits_;
  Judge judge_;
};

}  // namespace

bool find_best(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace, const Aim& aim) {
  BestSearch search(inquiry, fits, panel, pace, aim);
  try {
    const bool is_proved = search.run();
    search.leave_best();
    return is_proved;
  } catch (const Cancelled&) {
    search.leave_best();
    throw;
  }
}

}  // namespace tare::search
