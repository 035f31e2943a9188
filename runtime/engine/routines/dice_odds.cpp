// Counts the ways to roll each total, one die at a time. A score is a total less the least total.
#include "runtime/engine/routines/dice_odds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/kernel/elementary.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"

namespace tare {
namespace {

// The work grows as `sides * count^1.5`. This much takes a few seconds.
constexpr size_t kMostRemembered = size_t{1} << 22;

// Wider than a float, so that the rounding of thousands of dice does not reach the answer.
using Ways = kernel::elementary::Wide<double>;
// The count of all rolls is kept near two to this power, which leaves room for rare ones below it.
constexpr int kAllWaysPower = 256;
// A share of all rolls that no float could show, even summed over every score and die.
constexpr double kNegligible = 0x1p-874;

Ways operator+(Ways a, Ways b) {
  const Ways sum = kernel::elementary::two_sum(a.high, b.high);
  return kernel::elementary::wide_sum(sum.high, sum.low + (a.low + b.low));
}

Ways operator-(Ways a, Ways b) { return a + Ways{-b.high, -b.low}; }

Ways operator*(Ways a, double factor) {
  const Ways product = kernel::elementary::wide_product(a.high, factor);
  return kernel::elementary::wide_sum(product.high, product.low + a.low * factor);
}

double share_of(Ways part, Ways whole) {
  const double rough = part.high / whole.high;
  return rough + (part - whole * rough).high / whole.high;
}

// Scores are symmetric, so only the lower half is kept. That half only rises, which is why a
// running sum over it loses no digits, even far out in the tail.
class Distribution {
 public:
  explicit Distribution(int64_t sides) : sides_(sides) {}

  void add_die() {
    const int64_t middle = (top_ + sides_ - 1) / 2;
    for (int64_t score = first_ + std::ssize(ways_); score <= middle; ++score) {
      ways_.push_back(top_ - score < first_ ? Ways{} : ways_[top_ - score - first_]);
    }
    top_ += sides_ - 1;
    // Scaling by a power of two is exact, so small counts stay whole.
    all_ways_ = all_ways_ * static_cast<double>(sides_);
    const double scale = std::ldexp(1.0, kAllWaysPower - std::ilogb(all_ways_.high));
    all_ways_ = all_ways_ * scale;
    next_.resize(ways_.size());
    Ways window{};
    for (int64_t at = 0; at < std::ssize(ways_); ++at) {
      window = window + (at < sides_ ? ways_[at] : ways_[at] - ways_[at - sides_]);
      next_[at] = {window.high * scale, window.low * scale};
    }
    const auto kept =
        std::ranges::find_if(next_, [](Ways ways) { return ways.high >= kNegligible; });
    first_ += kept - next_.begin();
    next_.erase(next_.begin(), kept);
    ways_.swap(next_);
  }

  // The chance of each score or more, leaving out as many scores at the top as at the bottom.
  std::vector<double> chances() const {
    std::vector<double> chances(top_ - 2 * first_ + 1);
    Ways below{};
    for (size_t at = 0; at < ways_.size(); ++at) {
      chances[at] = share_of(all_ways_ - below, all_ways_);
      below = below + ways_[at];
      chances[chances.size() - 1 - at] = share_of(below, all_ways_);
    }
    return chances;
  }

 private:
  int64_t sides_;
  int64_t top_ = 0;    // the greatest score
  int64_t first_ = 0;  // the score of `ways_[0]`
  Ways all_ways_{1, 0};
  std::vector<Ways> ways_ = {all_ways_};
  std::vector<Ways> next_;
};

bool is_whole_up_to(double number, int64_t limit) {
  return nearly_whole(number) && std::nearbyint(number) >= 0 &&
         std::nearbyint(number) <= static_cast<double>(limit);
}

void check_work(int64_t count, int64_t sides) {
  const auto too_slow = [sides](int64_t dice) {
    return static_cast<double>(sides * dice) * std::sqrt(static_cast<double>(dice)) >
           limits::kDiceOddsWork;
  };
  if (!too_slow(count)) return;
  int64_t most = count;
  while (too_slow(most)) --most;
  throw Error(
      error(fmt::format("`at_least` would take too long for {}d{}: with {}, the limit is {} dice",
                        count, sides, counted(sides, "side"), with_commas(most)))
          .suggest("roll fewer dice, or dice with fewer sides"));
}

}  // namespace

double DiceOdds::at_least(double count, double sides, double total, const std::atomic<bool>* stop) {
  constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
  if (!is_whole_up_to(count, limits::kDiceCount) || !is_whole_up_to(sides, limits::kDiceSides) ||
      std::isnan(total)) {
    return kUndefined;
  }
  const int64_t faces = std::llround(sides);
  const int64_t dice = faces == 0 ? 0 : std::llround(count);
  const int64_t top = dice * (faces - 1);
  const double score =
      (nearly_whole(total) ? std::nearbyint(total) : std::ceil(total)) - static_cast<double>(dice);
  if (score <= 0) return 1;
  if (score > static_cast<double>(top)) return 0;
  if (dice == 1) return (static_cast<double>(faces) - score) / static_cast<double>(faces);

  auto known = chances_.find({dice, faces});
  if (known == chances_.end()) {
    check_work(dice, faces);
    Distribution distribution(faces);
    for (int64_t die = 0; die < dice; ++die) {
      if (stop != nullptr && *stop) return kUndefined;
      distribution.add_die();
    }
    if (remembered_ > kMostRemembered) {
      chances_.clear();
      remembered_ = 0;
    }
    known = chances_.emplace(std::pair(dice, faces), distribution.chances()).first;
    remembered_ += known->second.size();
  }
  const std::vector<double>& chances = known->second;
  const int64_t at = static_cast<int64_t>(score) - (top + 1 - std::ssize(chances)) / 2;
  if (at < 0) return 1;
  return at < std::ssize(chances) ? chances[at] : 0;
}

}  // namespace tare
