// Copies of formulas with some parts replaced.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "compiler/model/expr.h"

namespace tare {

// What several formulas share, their copies share too.
class Rewriter {
 public:
  // Goes only into the parts that pass the test, or without one those that read a replaced
  // variable.
  explicit Rewriter(std::function<bool(const Expr&)> enters = {}) : enters_(std::move(enters)) {}

  // No formula that was copied before may have the part in it.
  void replace(const ExprPtr& part, ExprPtr with);
  ExprPtr operator()(const ExprPtr& formula);

 private:
  std::function<bool(const Expr&)> enters_;
  std::set<const Expr*> variables_;
  std::map<ExprPtr, ExprPtr> copies_;
};

ExprPtr with_operand(const Expr& formula, size_t index, ExprPtr operand);

// The sim, which also stops once it has taken that many steps.
ExprPtr stopped_after(const Expr& sim, const ExprPtr& steps);

}  // namespace tare
