// Totals whose `where` compares each item with the outer row by `!=`, `<`, `in` or `or`, put
// together from parts that all rows share.
#pragma once

#include "compiler/terms/nest.h"

namespace tare::plan {

// As `fold_over`, though in another order. Null if the nest is of no such kind.
Term fold_by_relation(Graph& graph, const Nest& nest, kernel::Fold fold, Term item);

}  // namespace tare::plan
