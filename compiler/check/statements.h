// What the statements of a `scenario` and of a sim's `step` have in common.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// The condition of an `if` or an `until`, which must decide one way or the other.
ExprPtr check_decision(Context& context, const Scope& scope, const syntax::Expr& condition,
                       std::string_view user);

// False after reporting that the change gives its target a type or options.
bool only_changes(Context& context, const syntax::Statement& change, std::string_view owner,
                  std::string_view declared_in);

}  // namespace tare::check
