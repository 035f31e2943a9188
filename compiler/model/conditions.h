// Looks inside a condition, for all that says how near it is to holding.
#pragma once

#include "compiler/model/model.h"

namespace tare {

// The value before any change of type.
const ExprPtr& unconverted(const ExprPtr& value);
// The test behind any `let`s, calls and conversions, none of which changes whether it holds.
const ExprPtr& unwrapped(const Model& model, const ExprPtr& condition);

// Whether the tolerance of a `within` is a share of its target's size, and not an amount.
bool is_relative(const Expr& within);
// How far from its target the value of a `within` may be.
ExprPtr allowance_of(const Expr& within);

}  // namespace tare
