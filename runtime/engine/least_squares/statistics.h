// How far a finished fit can be trusted.
#pragma once

#include "runtime/engine/least_squares/search.h"

namespace tare::fit {

// Fills in `errors` and `left_out_residuals`, given the params and residuals.
void add_statistics(Solution& solution, const Problem& problem, const Search& search,
                    Workers& workers);

}  // namespace tare::fit
