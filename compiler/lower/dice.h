// Lowers the operations on dice.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// Also `+` and `-` on dice.
Scalars lower_dice(Lowering& context, const Expr& expr);
// Whether dice with these sides are not plain.
Term is_compound(Graph& graph, Term sides);

}  // namespace tare::plan
