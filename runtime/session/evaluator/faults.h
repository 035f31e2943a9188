// Traces a fault to the operation that caused it. Kernels only say that there is one; this asks
// about ever smaller parts of the formula until it finds the part whose operands are all sound.
#pragma once

#include "runtime/session/evaluator/evaluator.h"

namespace tare {

// `formula` must be a fault under `bindings`.
Diagnostic explain_fault(Evaluator& evaluator, const ExprPtr& formula, const Bindings& bindings);

}  // namespace tare
