// Lowers comparisons.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_comparison(Lowering& context, const Expr& expr);

}  // namespace tare::plan
