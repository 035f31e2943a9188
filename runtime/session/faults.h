// Traces a fault to the operation that caused it. Kernels only say that there is one; this asks
// about ever smaller parts of the formula until it finds the part whose operands are all sound.
#pragma once

#include "runtime/session/evaluator.h"

namespace tare {

// `formula` must be a fault under `bindings`.
Diagnostic explain_fault(Evaluator& evaluator, const ExprPtr& formula, const Bindings& bindings);

// A formula that is a fault exactly when this one is, and needs no list in memory.
ExprPtr fault_test(const ExprPtr& formula);

}  // namespace tare
