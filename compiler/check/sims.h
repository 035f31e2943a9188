// Checks sims, and the calls that run them.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// `trials`, `outcomes` or `trace`, with the right number of inputs.
ExprPtr check_run(Context& context, const Scope& scope, const syntax::Expr& call, Op op);
// A call of a sim by itself, which must have no draws.
ExprPtr check_sure_run(Context& context, int index, const syntax::Expr& call, Operands inputs);
// Gives `node`, which has its op and span, the type and operands of the sim.
ExprPtr check_sim(Context& context, const Function& function, std::span<const ExprPtr> inputs,
                  Expr node, const ExprPtr& trial);

}  // namespace tare::check
