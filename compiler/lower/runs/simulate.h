// Lowers one run of a sim, as a loop that each lane leaves when its run is over.
#pragma once

#include <array>

#include "compiler/lower/scalars.h"

namespace tare::plan {

struct Lowering;

// With `reports_stop` it gives a record of the state and the steps at which its run stopped. A step
// that is a fault leaves the state as it was, but not the memory.
Scalars simulate(Lowering& context, const Expr& sim);

// As `BorrowMemory` takes them; zeros without groups.
std::array<Term, 2> memory_sizes(Lowering& context, const Expr& sim);

}  // namespace tare::plan
