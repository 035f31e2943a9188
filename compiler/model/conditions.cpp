// A `within` has three operands: the value, the tolerance and the target.
#include "compiler/model/conditions.h"

#include "compiler/model/build.h"

namespace tare {

const ExprPtr& unconverted(const ExprPtr& value) {
  return value->op == Op::Convert ? unconverted(value->operands[0]) : value;
}

const ExprPtr& unwrapped(const Model& model, const ExprPtr& condition) {
  if (condition->op == Op::Let) return unwrapped(model, model.lets[condition->index].formula);
  if (condition->op == Op::Named || condition->op == Op::Convert)
    return unwrapped(model, condition->operands[0]);
  return condition;
}

bool is_relative(const Expr& within) { return within[1].type.flavor == Flavor::Percent; }

ExprPtr allowance_of(const Expr& within) {
  const ExprPtr& tolerance = within.operands[1];
  if (!is_relative(within)) return tolerance;
  return build::arithmetic(Op::Multiply,
                           {tolerance, build::arithmetic(Op::Abs, {within.operands[2]})});
}

}  // namespace tare
