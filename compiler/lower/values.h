// Lowers constants, names, records and conversions.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_let(Lowering& context, int64_t index);
Scalars convert(Lowering& context, Scalars value, const Type& from, const Type& to);
Scalars lower_value(Lowering& context, const Expr& expr);

}  // namespace tare::plan
