// What has been worked out about dice that are not plain, remembered from one question to the next.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "support/values/dice_totals.h"

namespace tare {

// Dice are named by their `sides`. What is given lasts until the next question.
class KnownDice {
 public:
  struct Odds {
    Totals totals;
    std::vector<double> or_more;  // the chance of each of those totals or a greater one
  };

  const DiceTerms& terms(double sides) { return entry(sides).terms; }
  const DiceSummary& summary(double sides);
  const Odds& odds(double sides);

 private:
  struct Entry {
    DiceTerms terms;
    std::optional<DiceSummary> summary;
    std::optional<Odds> odds;
  };

  Entry& entry(double sides);

  std::map<double, Entry> entries_;
  size_t remembered_ = 0;
};

}  // namespace tare
