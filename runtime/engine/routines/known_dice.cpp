// Forgets everything once it holds too much.
#include "runtime/engine/routines/known_dice.h"

#include <algorithm>
#include <utility>

namespace tare {

KnownDice::Entry& KnownDice::entry(double sides) {
  constexpr size_t kMostWords = size_t{1} << 22;
  constexpr size_t kWordsOfEntry = 32;
  if (const auto found = entries_.find(sides); found != entries_.end()) return found->second;
  if (remembered_ > kMostWords) {
    entries_.clear();
    remembered_ = 0;
  }
  remembered_ += kWordsOfEntry;
  return entries_[sides] = {.terms = terms_of({.sides = sides})};
}

const DiceSummary& KnownDice::summary(double sides) {
  Entry& known = entry(sides);
  if (!known.summary) known.summary = summary_of(known.terms);
  return *known.summary;
}

const KnownDice::Odds& KnownDice::odds(double sides) {
  Entry& known = entry(sides);
  if (known.odds) return *known.odds;
  Odds odds{.totals = totals_of(known.terms)};
  odds.or_more = odds.totals.chances;
  for (size_t at = odds.or_more.size() - 1; at > 0; --at) odds.or_more[at - 1] += odds.or_more[at];
  const double all = odds.or_more.front();
  for (double& chance : odds.or_more) chance /= all;
  remembered_ += 2 * odds.or_more.size();
  return *(known.odds = std::move(odds));
}

}  // namespace tare
