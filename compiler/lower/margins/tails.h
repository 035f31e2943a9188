// `outcomes` leaves the least likely runs unfinished.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars with_tail(Lowering& context, const Expr& expr, const Items& items, const Scalars& first);

}  // namespace tare::plan
