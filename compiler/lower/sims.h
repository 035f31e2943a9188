// Lowers a sim: as a loop that each lane leaves when its run is over, or as the kernel that the
// runtime explores for `outcomes`.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// Goes through a list of runs anew, wherever a column or a `let` names it.
void add_runs(Lowering& context, Items& items, const Expr& list);
Scalars lower_sim(Lowering& context, const Expr& expr);

}  // namespace tare::plan
