// Finds the checks that pass by the least.
#pragma once

#include <string>
#include <vector>

#include "runtime/session/evaluation.h"

namespace tare::diff {

// Where a check comes closest to failing, among its rows that pass.
struct Margin {
  std::string check;
  std::string key;  // empty for a check without `for`
  std::string formula;
  double value = 0;
  double limit = 0;
  Format format;
  double room = 0;  // the gap between the two, as a share of the greater
};

// One for each check that holds a number to a limit, the least room first.
std::vector<Margin> margins_of(Evaluation& evaluation);

}  // namespace tare::diff
