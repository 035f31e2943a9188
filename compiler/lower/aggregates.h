// Lowers what is worked out from a whole list.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_aggregate(Lowering& context, const Expr& expr);
Scalars lower_weighed(Lowering& context, const Expr& expr);
Term mean_of(Lowering& context, const Items& items, Term value);
// An aggregate that gives one number.
Scalars summary_of(Lowering& context, const Expr& expr, const Items& items);
Term percentile_at(Lowering& context, const Items& items, Term value, Term fraction);
Scalars sorted_list(Lowering& context, const Items& items, const Type& item_type);

}  // namespace tare::plan
