// What luck can do to a value that a trial gives, as far as its formula shows.
#pragma once

#include "compiler/plan/flat.h"

namespace tare::plan {

// `trials` has a bit for the level of each loop over trials.
bool depends_on_luck(Term value, uint64_t trials);

// Bounds that hold in every trial, played or not. They read no variable of the levels in `varying`.
Bounds reach_of(Graph& graph, Term value, uint64_t varying);

}  // namespace tare::plan
