// Works out formulas that are made of literals and arithmetic alone.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// In base measures. Nothing if it takes more than arithmetic, or if the result is undefined.
std::optional<Value> fold(const Expr& formula);
std::optional<double> fold_number(const Expr& formula);
// Null unless the formula is a piece of text as written.
const std::string* text_literal(const Expr& formula);

// Between the measure that `type` declares and base measures.
Value to_base(const Value& value, const Type& type);
Value from_base(const Value& value, const Type& type);

}  // namespace tare::check
