// Lowers a sim as the kernels that the runtime follows for `outcomes`.
#pragma once

#include "compiler/lower/scalars.h"

namespace tare::plan {

struct Lowering;

// The address of its `Explorer`.
Term explorer(Lowering& context, const Expr& sim);

}  // namespace tare::plan
