// Formulas in which the dials are a variable, so that each lane can try other values.
#pragma once

#include <optional>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/analysis/search/best/additive.h"

namespace tare::search {

// The query's one variable is a list of the dials' values. Nothing if a dial reaches a formula
// through a sim, a `unit`, a cycle or the rows of a table, or if the formulas would be very large.
std::optional<plan::Query> over_lanes(Inquiry& inquiry, const Panel& panel, Shapes& shapes,
                                      const std::vector<ExprPtr>& formulas);

}  // namespace tare::search
