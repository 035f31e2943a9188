// What each of some values of each dial does alone, as a knapsack that takes these effects to add
// up.
#pragma once

#include <optional>
#include <vector>

#include "runtime/analysis/search/best/judge.h"
#include "runtime/analysis/search/best/knapsack.h"

namespace tare::search {

// For each dial, the values to try beside the one that it has.
using Values = std::vector<std::vector<double>>;

struct Effects {
  Point centre;
  Measures at_centre;
  // The knapsack's options. A dial's first is the centre's. Costs and uses are from the centre's
  // too.
  Values values;
  // Its first limits are those of `at_centre.excesses`.
  Knapsack knapsack;

  Point point_of(const Choice& choice) const;
  // Adds a limit on the sum of `use(dial, value)`, which is 0 at the centre.
  void add_limit(double limit, const std::function<double(size_t, double)>& use);
};

// With `only_additive`, a choice is dropped or costed only by what truly adds up. Nothing if the
// centre cannot be worked out. `tried` is told of each point that was measured.
std::optional<Effects> effects_around(Judge& judge, const Point& centre, const Values& values,
                                      bool only_additive,
                                      const std::function<void(const Point&)>& tried = {});

// Makes the change the cost, and lets the old cost rise no further than `allowance`.
void aim_at_least_change(Effects& effects, const Judge& judge, double allowance);

// Moves dials, the most helpful first, towards the least sum of the squares of the excesses.
Choice nearest_to_passing(const Effects& effects);

}  // namespace tare::search
