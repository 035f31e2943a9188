// Lowers `if`, the logical operators, `??` and faults that a formula raises.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_control(Lowering& context, const Expr& expr);

}  // namespace tare::plan
