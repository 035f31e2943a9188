// Lowers `combinations` without storing them: each is found from its index.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// These two are as `length_of` and `item_at`.
Scalars combination_count(Lowering& context, const Expr& combinations);
Scalars combination_at(Lowering& context, const Expr& combinations, Term index);
Scalars lower_choose(Lowering& context, const Expr& expr);

}  // namespace tare::plan
