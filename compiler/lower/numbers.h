// Lowers the operators and functions of single numbers.
#pragma once

#include "compiler/lower/overflow.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// Only arithmetic passes on a number that is too large: as the value of anything else it is a
// fault.
std::vector<Unbounded> unbounded_operands(Lowering& context, const Expr& expr,
                                          std::vector<Scalars>& operands);
Scalars lower_arithmetic(Lowering& context, const Expr& expr);
Term number_operation(Lowering& context, Op op, const std::vector<Term>& x);

}  // namespace tare::plan
