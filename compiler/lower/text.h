// Lowers the operations on text.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_text(Lowering& context, const Expr& expr);

}  // namespace tare::plan
