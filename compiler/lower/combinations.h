// Lowers `combinations` without storing them: each is found from its index.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Items;
struct Lowering;

inline constexpr Word kMostNestedChoices = 8;

// These two are as `length_of` and `item_at`.
Scalars combination_count(Lowering& context, const Expr& combinations);
Scalars combination_at(Lowering& context, const Expr& combinations, Term index);
// As `add_items`, with a loop for each of the last few items of a choice. False unless it is of a
// fixed few from a list that is the same for every row.
bool add_nested_choices(Lowering& context, Items& items, const Expr& combinations);
Scalars lower_choose(Lowering& context, const Expr& expr);

}  // namespace tare::plan
