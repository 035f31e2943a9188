// Lowers lists that are held in memory, and what is looked up in them.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars list_operation(Lowering& context, const Expr& expr);
// Whether its length and each item are found without making it.
bool is_unstored(const Expr& list);
// Looks through names, but not at the cost of working out a `let` again.
const Expr& underlying(const Model& model, const Expr& list);
// Its one part is an int.
Scalars length_of(Lowering& context, const Expr& list_or_name);
// `index` is from 0, and is inside the list unless that is empty, when it is 0.
Scalars item_at(Lowering& context, const Expr& list_or_name, Term index);
Scalars make_list(Lowering& context, const Expr& expr);
// A negative `limit` is none.
Scalars collected(Lowering& context, const Items& items, const Type& item_type, Word limit);
// The same with no margin.
Scalars stored_list(Lowering& context, const Items& items, const Type& item_type, Word limit,
                    bool may_drop_repeats = false);
Scalars lower_list(Lowering& context, const Expr& expr);

}  // namespace tare::plan
