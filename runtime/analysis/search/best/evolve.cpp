// Differential evolution, with a generation in each batch of lanes.
#include "runtime/analysis/search/best/evolve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "compiler/kernel/portable_math.h"
#include "support/values/tolerance.h"

namespace tare::search {
namespace {

constexpr int kMostGenerations = 600;
constexpr int kMostIdleGenerations = 50;
constexpr double kFewestGenerations = 8;
// In multiples of a dial's scale.
constexpr std::array kUnboundedReaches = {5.0, 40.0, 2000.0};

class Population {
 public:
  Population(Judge& judge, int attempt, size_t members)
      : judge_(judge),
        width_(judge.size()),
        members_(members),
        random_(static_cast<uint64_t>(attempt) + 1) {
    for (size_t at = 0; at < width_; ++at) {
      const Dial& dial = judge.dial(at);
      const double far =
          kUnboundedReaches.at(static_cast<size_t>(attempt) % kUnboundedReaches.size()) *
          dial.scale();
      // Only a `range:` says that the other sign makes sense.
      Interval box{dial.today < 0 ? dial.today - far : 0, dial.today < 0 ? 0 : dial.today + far};
      if (!dial.is_capped && dial.range.low > -kLargestWhole) box.low = dial.range.low;
      if (!dial.is_capped && dial.range.high < kLargestWhole) box.high = dial.range.high;
      boxes_.push_back(judge.matters(at) ? box : Interval{dial.today, dial.today});
      grains_.push_back(box.high > box.low
                            ? portable::pow(10, std::floor(portable::log10(box.high - box.low)) - 3)
                            : 1);
    }
    for (size_t member = 0; member < members_; ++member) add_founder(member);
    scores_ = judge.scores(points_);
  }

  // Whether it has a new best.
  bool breed() {
    const Score before = best().score;
    std::vector<double> children;
    for (size_t member = 0; member < members_; ++member) add_child(member, children);
    const std::vector<Score> scores = judge_.scores(children);
    for (size_t member = 0; member < members_; ++member) {
      // One that is only as good takes its parent's place too, which crosses level ground.
      if (is_progress(scores_[member], scores[member])) continue;
      scores_[member] = scores[member];
      std::copy_n(&children[member * width_], width_, &points_[member * width_]);
    }
    return is_progress(best().score, before);
  }

  Trial best() const {
    size_t found = 0;
    for (size_t member = 1; member < members_; ++member) {
      if (is_progress(scores_[member], scores_[found])) found = member;
    }
    const double* const first = &points_[found * width_];
    return {{first, first + width_}, scores_[found]};
  }

 private:
  // The standard distributions differ between libraries.
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  size_t below(size_t count) { return static_cast<size_t>(random_() % count); }

  double within_box(size_t at, double value) const {
    const Dial& dial = judge_.dial(at);
    if (boxes_[at].low >= boxes_[at].high) return dial.today;
    if (dial.step == 0) value = std::round(value / grains_[at]) * grains_[at];
    return dial.allowed(std::clamp(value, boxes_[at].low, boxes_[at].high));
  }
  double along(size_t at, double share) const {
    return within_box(at, boxes_[at].low + (share * (boxes_[at].high - boxes_[at].low)));
  }

  // Some move all dials alike, some a few of them, and the rest each in its own way.
  void add_founder(size_t member) {
    const double common = std::min(1.0, 1.1 * uniform());
    const double moving = member % 4 == 1 || member % 4 == 2 ? uniform() : 1;
    for (size_t at = 0; at < width_; ++at) {
      const double value = along(at, member % 4 == 0 ? common : uniform());
      points_.push_back(uniform() < moving ? value : judge_.dial(at).today);
    }
    keep_to_most_changes(std::span(points_).last(width_));
  }

  void add_child(size_t member, std::vector<double>& children) {
    const auto any_member = [&] { return &points_[below(members_) * width_]; };
    const double* const base = any_member();
    const double* const to = any_member();
    const double* const from = any_member();
    const double stretch = 0.4 + (0.6 * uniform());
    const double crossing = std::array{0.2, 0.9, 1.0}[below(3)];
    const size_t surely = below(width_);
    const bool mutates = below(10) == 0;
    for (size_t at = 0; at < width_; ++at) {
      double value = points_[(member * width_) + at];
      if (at == surely && mutates) {
        value = along(at, uniform());
      } else if (at == surely || uniform() < crossing) {
        value = to[at] == from[at] ? base[at]
                                   : within_box(at, base[at] + (stretch * (to[at] - from[at])));
      }
      children.push_back(value);
    }
    keep_to_most_changes(std::span(children).last(width_));
  }

  void keep_to_most_changes(std::span<double> point) {
    if (judge_.aim().most_changes == kEndless) return;
    std::vector<size_t> moved;
    for (size_t at = 0; at < width_; ++at) {
      if (point[at] != judge_.dial(at).today) moved.push_back(at);
    }
    for (; static_cast<double>(moved.size()) > judge_.aim().most_changes; moved.pop_back()) {
      std::swap(moved[below(moved.size())], moved.back());
      point[moved.back()] = judge_.dial(moved.back()).today;
    }
  }

  Judge& judge_;
  size_t width_;
  size_t members_;
  std::mt19937_64 random_;
  std::vector<Interval> boxes_;
  std::vector<double> grains_;  // keep a continuous dial's values short
  std::vector<double> points_;
  std::vector<Score> scores_;
};

}  // namespace

Trial evolve(Judge& judge, int attempt, double most_work) {
  const double last_work = judge.work() + most_work;
  const size_t members = std::clamp<size_t>(16 * judge.size(), 32, judge.is_dear() ? 32 : 192);
  if (kFewestGenerations * static_cast<double>(members) * judge.work_for_point() > most_work)
    return {};
  Population population(judge, attempt, members);
  for (int generation = 0, idle = 0;
       generation < kMostGenerations && idle < kMostIdleGenerations && judge.work() < last_work;
       ++generation)
    idle = population.breed() ? 0 : idle + 1;
  return population.best();
}

}  // namespace tare::search
