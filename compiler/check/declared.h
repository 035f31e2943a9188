// Fits a formula to the type that is declared for it.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// The variable of a loop that only guards a list's items. No `for` in a file can have this name.
inline constexpr const char* kGuardedItem = "each item";

struct Target {
  Type type;
  std::string what;  // for a message: "`price`"
  std::optional<Interval> range;
  // A number without a measure is taken to be in the declared one.
  bool takes_bare = false;
};

// The result has exactly the target's type, and faults where it is not whole or not in range.
ExprPtr fit_to(Context& context, const Operand& operand, const Target& target);

// A constant, in the measure that the type declares.
std::optional<Value> fit_constant(Context& context, const Operand& operand, const Target& target);

// A value in base measures as a formula.
ExprPtr literal(const Value& value, const Type& type, Span span);

}  // namespace tare::check
