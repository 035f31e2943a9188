// The 95% confidence intervals of what is worked out from trials.
#pragma once

#include <optional>

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// `result` is the aggregate as the trials gave it.
std::optional<Ends> sampled_bounds(Lowering& context, const Expr& expr, const Items& items,
                                   Term result);
// The interval is lopsided near the ends of what is possible, and this is its longer side.
Term margin_of_mean(Lowering& context, const Items& items, Term value);

}  // namespace tare::plan
