// Answers questions about dice, and rolls those that the kernel does not roll itself.
#include "runtime/engine/routines/rolls.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numeric>

#include "support/values/tolerance.h"

namespace tare::routines {
namespace {

constexpr double kNoRoll = std::numeric_limits<double>::quiet_NaN();

Dice dice_in(const Lane& lane, size_t operand = 0) {
  return {lane.number(operand), lane.number(operand + 1)};
}

void give_numbers(const Lane& lane, std::initializer_list<double> numbers) {
  size_t result = 0;
  for (const double number : numbers) lane.give_word(std::bit_cast<Word>(number), result++);
}

void give_dice(const Lane& lane, const std::optional<Dice>& dice) {
  give_numbers(lane, {dice ? dice->count : kNoRoll, dice ? dice->sides : 0});
}

double rounded_up(double total) {
  return nearly_whole(total) ? std::nearbyint(total) : std::ceil(total);
}

double chance_of_at_least(RoutineContext& context, const Dice& dice, double total) {
  if (!is_compound(dice))
    return context.dice_odds.at_least(dice.count, dice.sides, total, context.stop);
  if (std::isnan(total)) return kNoRoll;
  const KnownDice::Odds& odds = context.known_dice.odds(dice.sides);
  const double score = std::max(rounded_up(total) - static_cast<double>(odds.totals.least), 0.0);
  return score < static_cast<double>(odds.or_more.size()) ? odds.or_more[static_cast<size_t>(score)]
                                                          : 0;
}

DiceSummary summary_in(RoutineContext& context, const Dice& dice) {
  return is_compound(dice) ? context.known_dice.summary(dice.sides) : summary_of(terms_of(dice));
}

// SplitMix64, as the kernel's own draws are.
class Roller {
 public:
  explicit Roller(Word seed) : state_(static_cast<uint64_t>(seed)) {}

  int64_t total(const DiceTerm& term) {
    if (term.kept != 0) return total_kept(term);
    int64_t sum = 0;
    for (int64_t left = term.count; left > 0;) {
      const int64_t shown = face(term.sides);
      sum += term.target == 0 ? shown : static_cast<int64_t>(shown >= term.target);
      if (!term.explodes || shown < term.sides) --left;
    }
    return sum;
  }

 private:
  int64_t total_kept(const DiceTerm& term) {
    std::vector<int64_t> faces(static_cast<size_t>(term.count));
    for (int64_t& shown : faces) shown = face(term.sides);
    const auto end = faces.begin() + static_cast<ptrdiff_t>(std::abs(term.kept));
    std::ranges::nth_element(faces, end,
                             [&](int64_t a, int64_t b) { return term.kept > 0 ? a > b : a < b; });
    return std::accumulate(faces.begin(), end, int64_t{0});
  }

  int64_t face(int64_t sides) {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return static_cast<int64_t>((bits ^ (bits >> 31)) % static_cast<uint64_t>(sides)) + 1;
  }

  uint64_t state_;
};

}  // namespace

void dice_at_least(const Lane& lane) {
  lane.give_number(chance_of_at_least(lane.context(), dice_in(lane), lane.number(2)));
}

void dice_percentile(const Lane& lane) {
  RoutineContext& context = lane.context();
  const Dice dice = dice_in(lane);
  const double fraction = lane.number(2);
  if (std::isnan(fraction) || clearly_less(fraction, 0) || clearly_less(1, fraction))
    return lane.give_number(kNoRoll);
  const DiceSummary summary = summary_in(context, dice);
  if (fraction <= 0 || fraction >= 1)
    return lane.give_number(fraction <= 0 ? summary.least : summary.greatest);
  double low = std::max(summary.least, -kLargestWhole / 2);
  double high = std::min(summary.greatest, kLargestWhole / 2);
  while (low < high) {
    const double middle = std::floor((low + high) / 2);
    const double within = 1 - chance_of_at_least(context, dice, middle + 1);
    if (within == 0 || clearly_less(within, fraction)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  lane.give_number(low);
}

void dice_summary(const Lane& lane) {
  const DiceSummary summary = summary_in(lane.context(), dice_in(lane));
  give_numbers(lane, {summary.mean, summary.variance, summary.least, summary.greatest});
}

void add_dice(const Lane& lane) {
  give_dice(lane, dice_sum(dice_in(lane), dice_in(lane, 2), lane.word(4) != 0));
}

void count_successes(const Lane& lane) {
  const Dice dice = dice_in(lane);
  if (is_compound(dice) || std::isnan(lane.number(2))) return give_dice(lane, std::nullopt);
  DiceTerms terms = terms_of(dice);
  for (DiceTerm& term : terms)
    term.target = static_cast<int64_t>(std::clamp(rounded_up(lane.number(2)), 1.0, dice.sides + 1));
  give_dice(lane, dice_of(std::move(terms)));
}

void roll_dice(const Lane& lane) {
  Roller roller(lane.word(2));
  int64_t sum = 0;
  if (const Dice dice = dice_in(lane); is_compound(dice)) {
    for (const DiceTerm& term : lane.context().known_dice.terms(dice.sides))
      sum += term.subtracted ? -roller.total(term) : roller.total(term);
  }
  lane.give_number(static_cast<double>(sum));
}

}  // namespace tare::routines
