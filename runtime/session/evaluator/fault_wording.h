// Says why an operation whose operands are sound has no result.
#pragma once

#include <string>

#include "runtime/engine/routines/outcomes.h"
#include "runtime/session/evaluator/evaluator.h"

namespace tare {

Diagnostic word_fault(Evaluator& evaluator, const ExprPtr& cause, const Bindings& bindings);

// For a sim in which no formula was found to blame.
Diagnostic word_unfinished(const Expr& sim, OutcomesStatus status);

// As `run` would show it.
std::string shown_value(Evaluator& evaluator, const ExprPtr& formula, const Bindings& bindings);

// For a grid whose lists are sound.
bool has_too_many_rows(Evaluator& evaluator, int table);

}  // namespace tare
