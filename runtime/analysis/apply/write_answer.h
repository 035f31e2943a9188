// Writes what a search has found into the files.
#pragma once

#include "runtime/analysis/search/solve.h"
#include "runtime/analysis/search/tune.h"

namespace tare::apply {

// `start` has the knobs as they were before the search, and those that are set are written too.
// Each gives the record of `apply_settings`, or is missing if the search found no answer.
Value write_answer(Evaluation& start, const search::Solution& solution);
Value write_answer(Evaluation& start, const search::Tuning& tuning);

}  // namespace tare::apply
