// Lowers the operations on dice.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// Also `+` and `-` on dice, which change the bonus.
Scalars lower_dice(Lowering& context, const Expr& expr);

}  // namespace tare::plan
