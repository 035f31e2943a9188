// Puts dice in one standard form, and numbers those that are not plain.
#include "support/values/dice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>

#include "support/diagnostics/limits.h"
#include "support/values/tolerance.h"

namespace tare {
namespace {

class CompoundDice {
 public:
  // The number comes from the spelling, so it does not depend on which thread came first.
  double number_of(const DiceTerms& terms) {
    uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
    for (const char letter : terms_text(terms))
      hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    // Small enough that numbers which differ are never nearly equal.
    auto number = static_cast<double>(((hash >> 32) ^ hash) & 0xFFFFFFFF) + 1;
    const std::scoped_lock lock(mutex_);
    while (known_.try_emplace(number, terms).first->second != terms) ++number;
    return number;
  }

  DiceTerms numbered(double number) {
    const std::scoped_lock lock(mutex_);
    const auto found = known_.find(number);
    return found == known_.end() ? DiceTerms() : found->second;
  }

 private:
  std::mutex mutex_;
  std::map<double, DiceTerms> known_;
};

CompoundDice& compound_dice() {
  // Never destroyed, since a host may use rules while its static objects are.
  static CompoundDice& all = *new CompoundDice;
  return all;
}

// Added before subtracted, and large dice before small.
auto kind_of(const DiceTerm& term) {
  return std::tuple(term.subtracted, -term.sides, term.kept, term.explodes, term.target);
}

}  // namespace

std::optional<Dice> dice_of(DiceTerms terms, double bonus) {
  int64_t total = 0;
  for (DiceTerm& term : terms) {
    total += term.count;
    if (std::abs(term.kept) >= term.count) term.kept = 0;
  }
  if (total > limits::kDiceCount) return std::nullopt;
  std::ranges::sort(terms, {},
                    [](const DiceTerm& term) { return std::pair(kind_of(term), term.count); });
  DiceTerms merged;
  for (const DiceTerm& term : terms) {
    if (term.count == 0 || term.sides == 0) continue;
    if (!merged.empty() && term.kept == 0 && kind_of(merged.back()) == kind_of(term)) {
      merged.back().count += term.count;
    } else {
      merged.push_back(term);
    }
  }
  if (merged.empty()) return Dice{0, 0, bonus};
  const DiceTerm& first = merged.front();
  if (merged.size() == 1 && first == DiceTerm{.sides = first.sides, .count = first.count})
    return Dice{static_cast<double>(first.count), static_cast<double>(first.sides), bonus};
  return Dice{0, -compound_dice().number_of(merged), bonus};
}

DiceTerms terms_of(const Dice& dice) {
  if (is_compound(dice)) return compound_dice().numbered(-dice.sides);
  const bool rolls = dice.count >= 1 && dice.count <= limits::kDiceCount && dice.sides >= 1 &&
                     dice.sides <= limits::kDiceSides;
  if (!rolls) return {};
  return {{.sides = static_cast<int64_t>(dice.sides), .count = static_cast<int64_t>(dice.count)}};
}

std::optional<Dice> dice_sum(const Dice& left, const Dice& right, bool subtracts) {
  DiceTerms terms = terms_of(left);
  for (DiceTerm term : terms_of(right)) {
    term.subtracted = term.subtracted != subtracts;
    terms.push_back(term);
  }
  return dice_of(std::move(terms), paper_sum(left.bonus, subtracts ? -right.bonus : right.bonus));
}

std::string terms_text(const DiceTerms& terms) {
  std::string text;
  for (const DiceTerm& term : terms) {
    std::string one = fmt::format("{}d{}{}", term.count, term.sides, term.explodes ? "!" : "");
    if (term.kept != 0) one += fmt::format("k{}{}", term.kept > 0 ? 'h' : 'l', std::abs(term.kept));
    if (term.target != 0) one = fmt::format("successes({}, {})", one, term.target);
    if (term.subtracted || !text.empty()) text += term.subtracted ? '-' : '+';
    text += one;
  }
  return text;
}

}  // namespace tare
