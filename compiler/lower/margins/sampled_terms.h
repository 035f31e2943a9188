// What its draws can do to a value that a trial gives, as far as its formula shows.
#pragma once

#include "compiler/lower/scalars.h"

namespace tare::plan {

// `trials` has a bit for the level of each loop over trials.
bool depends_on_draws(Term value, uint64_t trials);

// Ends that hold in every trial, played or not. They read no variable of the levels in `varying`.
Ends reach_of(Graph& graph, Term value, uint64_t varying);

}  // namespace tare::plan
