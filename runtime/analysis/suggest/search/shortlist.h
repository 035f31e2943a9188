// Judges the search by running all of it again without some rows, and picks a formula.
#pragma once

#include <functional>
#include <optional>

#include "runtime/analysis/suggest/search/form.h"
#include "support/platform/workers.h"

namespace tare::suggest {

inline constexpr size_t kLeastRows = 5;

// Shares of the cost if errors are ratios, and otherwise amounts.
struct Errors {
  double typical = 0;  // the median
  double average = 0;  // in which half and double count alike
};

// Of prices and their costs. Nothing if there are none.
std::optional<Errors> errors_of(std::span<const std::pair<double, double>> priced, bool by_ratio);

struct Candidate {
  Pricing pricing;
  Errors errors;  // on rows that neither the fit nor the search saw
};

struct Shortlist {
  std::vector<Candidate> candidates;  // the simplest first
  size_t chosen = 0;
  std::vector<double> prices;  // of every row, by the chosen one
  size_t searched_rows = 0;    // fewer than have costs, if those are very many
};

// At least `kLeastRows` rows have a cost. `report` is told the share that is done, on the caller's
// thread, and may throw.
Shortlist shortlist(const Roster& roster, Workers& workers,
                    const std::function<void(double)>& report);

}  // namespace tare::suggest
