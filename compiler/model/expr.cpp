// Finishes a formula's node with what follows from its operands.
#include "compiler/model/expr.h"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace tare {

ExprPtr make(Expr expr) {
  auto node = std::make_shared<Expr>(std::move(expr));
  std::vector<const Expr*>& free = node->free_variables;
  free.clear();
  node->height = 0;
  node->simulates = node->type.runs != Runs::None;
  node->draws = family_of(node->op) == Family::Draw;
  node->writes = node->op == Op::WriteField;
  for (const ExprPtr& operand : node->operands) {
    node->draws = !node->is_sim() && (node->draws || operand->draws);
    node->writes = !node->is_sim() && (node->writes || operand->writes);
    free.insert(free.end(), operand->free_variables.begin(), operand->free_variables.end());
    node->height = std::max(node->height, operand->height + 1);
    node->simulates = node->simulates || operand->simulates;
  }
  if (node->op == Op::Variable) free.push_back(node.get());
  const auto bind = [&](size_t operand) { std::erase(free, node->operands[operand].get()); };
  if (node->binds_variable() || node->is_sim()) bind(0);
  if (node->binds_variable() && node->operands.size() > 4) bind(4);
  if (node->is_sim()) std::ranges::for_each(std::array{kSteps, kMemory}, bind);
  if (node->op == Op::Repeat) std::ranges::for_each(std::array{kItem, kCarried, kTurnNumber}, bind);
  if (node->op == Op::Sequence) {
    std::unordered_set<const Expr*> own;
    for (size_t at = 0; at + 1 < node->operands.size(); at += 2)
      own.insert(node->operands[at].get());
    std::erase_if(free, [&](const Expr* variable) { return own.contains(variable); });
  }
  if (node->op == Op::Outcomes) bind(kTrial);
  std::ranges::sort(free);
  free.erase(std::unique(free.begin(), free.end()), free.end());
  return node;
}

ExprPtr make(Op op, Type type, Span span, std::vector<ExprPtr> operands) {
  return make({.op = op, .type = std::move(type), .span = span, .operands = std::move(operands)});
}

}  // namespace tare
