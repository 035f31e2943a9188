// Lowers a condition of a `where`, with what lets the planner answer it without a search.
#pragma once

#include "compiler/model/model.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct Lowering;

Step filter_of(Lowering& context, const Expr& condition);

}  // namespace tare::plan
