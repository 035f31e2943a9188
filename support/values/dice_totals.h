// The exact chance of each total of any dice, and what follows from that.
#pragma once

#include <cstdint>
#include <vector>

#include "support/values/dice.h"

namespace tare {

// The totals of exploding dice never end, so those rarer than about 1 in 10^30 are left out.
struct Totals {
  int64_t least = 0;
  std::vector<double> chances = {1};  // of `least`, and of each whole number above it
};

struct DiceSummary {
  double mean = 0;
  double variance = 0;
  double least = 0;
  double greatest = 0;
};

// Both throw `Error` for dice that would take more than seconds.
Totals totals_of(const DiceTerms& terms);
DiceSummary summary_of(const DiceTerms& terms);

}  // namespace tare
