// Copies each part of a formula once.
#include "compiler/model/rewrite.h"

#include "compiler/model/build.h"

namespace tare {

void Rewriter::replace(const ExprPtr& part, ExprPtr with) {
  if (part->op == Op::Variable) variables_.insert(part.get());
  copies_[part] = std::move(with);
}

ExprPtr Rewriter::operator()(const ExprPtr& formula) {
  if (const auto known = copies_.find(formula); known != copies_.end()) return known->second;
  const auto is_replaced = [&](const Expr* variable) { return variables_.contains(variable); };
  if (enters_ ? !enters_(*formula) : std::ranges::none_of(formula->free_variables, is_replaced))
    return formula;
  Expr copy = *formula;
  for (ExprPtr& operand : copy.operands) operand = (*this)(operand);
  return copies_[formula] = copy.operands == formula->operands ? formula : make(std::move(copy));
}

ExprPtr with_operand(const Expr& formula, size_t index, ExprPtr operand) {
  Expr copy = formula;
  copy.operands[index] = std::move(operand);
  return make(std::move(copy));
}

ExprPtr stopped_after(const Expr& sim, const ExprPtr& steps) {
  const ExprPtr is_time = build::test(Op::GreaterEqual, {sim.operands[kSteps], steps});
  return with_operand(sim, kUntil,
                      build::test(Op::Or, {is_time, sim.operands[kUntil]}, sim[kUntil].span));
}

}  // namespace tare
