// Follows the margin of a sampled value through the formulas that use it.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Margin margin_of_operation(Lowering& context, Op op, const std::vector<Scalars>& operands,
                           Term result);
Margin closeness(Lowering& context, const Expr& comparison, const std::vector<Scalars>& operands);
// What `guard` keeps from being worked out is needed for a margin where the guard is in doubt.
Scalars lower_if_possible(Lowering& context, Term guard, Term doubt, const Expr& expr);
// For a condition that is in doubt, and a `chosen` value whose margin is that of its own branch.
Margin margin_of_choice(Lowering& context, const Expr& expr, const Scalars& condition,
                        const Scalars& chosen);
// The terms of `value`'s margin in arrays, over variable 0.
Margin tabulated_margin(Lowering& context, const Scalars& value, const Type& type, Term count);
Margin load_margin(Lowering& context, const Scalars& value, const Margin& arrays, Term position);

}  // namespace tare::plan
