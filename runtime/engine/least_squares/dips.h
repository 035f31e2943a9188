// Looks along each param for other dips in the cost than the one that a search settled in.
#pragma once

#include "runtime/engine/least_squares/blocks.h"
#include "runtime/engine/least_squares/fit.h"

namespace tare::fit {

// What the fit makes as small as it can.
double cost_of(const Problem& problem, std::span<const double> residuals, Workers& workers);

// A few places to start again from, the lowest first. None where the residuals are linear.
std::vector<Column> other_dips(const Problem& problem, const Solution& found, Workers& workers);

}  // namespace tare::fit
