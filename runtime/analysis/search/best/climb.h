// Goes from a point to the best near it: measures what each dial does alone, moves them together as
// if that added up, and takes shorter strides where it does not.
#pragma once

#include <vector>

#include "runtime/analysis/search/best/effects.h"

namespace tare::search {

struct Climb {
  std::vector<bool> held;   // the dials that may not move; empty if all may
  Point favourite;          // if not empty, a value of each dial that is always worth trying
  bool gives_back = false;  // it looks for less change at no greater cost
  double most_work = kEndless;
};

Trial climb(Judge& judge, Trial start, const Climb& how = {});

// The dial's values that are a few round strides away, the longest of which is `reach`.
std::vector<double> strides_from(const Dial& dial, double value, double reach, int rungs);

}  // namespace tare::search
