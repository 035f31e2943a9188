// Lowers draws.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_draw(Lowering& context, const Expr& expr);
// Tells apart the items of the loops from `first_level` in, whatever other items there are.
Term item_number(Lowering& context, int first_level);

}  // namespace tare::plan
