// The file's own formulas for a column, judged as the suggested ones are.
#pragma once

#include "runtime/analysis/suggest/readings.h"

namespace tare::suggest {

struct OwnFit {
  std::string place;
  std::string formula;
  size_t params = 0;
  int64_t rows = 0;
  // Each row's price, had the row been left out of the fit, and its cost.
  std::vector<std::pair<double, double>> left_out;
};

// Those with one equation, of which one side is the target. Throws `Error` if one fails.
std::vector<OwnFit> own_fits(Evaluation& evaluation, ColumnId target);

}  // namespace tare::suggest
