// Follows margins through lists, whose items may be off and whose `where` may be in doubt.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct Lowering;

Term any_item_has(Lowering& context, const Nest& nest, Term test);
// Whether another sample could give other items. Null if it never could.
Term doubt_of_members(Lowering& context, const Items& items);
Margin margin_of_list(Lowering& context, const Items& items, const Type& item_type, Word limit);
// Only the items up to the last one taken matter.
Term doubt_of_first(Lowering& context, const Expr& first);
// `possible` are the items that some sample would give.
Margin margin_of_count(Lowering& context, const Items& possible);
Margin margin_of_summary(Lowering& context, const Expr& expr, const Items& items, Term result);
// A value is ranked among a list that holds it, and cannot overtake itself.
Margin margin_of_rank(Lowering& context, const Expr& expr, const Scalars& value);
// The curve is at its lowest and highest at an end of x's margin, or at a point inside that.
Margin margin_of_curve(Lowering& context, const std::vector<Scalars>& operands);

}  // namespace tare::plan
