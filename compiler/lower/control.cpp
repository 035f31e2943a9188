// Lowers `if`, the logical operators, `??` and faults that a formula raises.
#include "compiler/lower/control.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"

namespace tare::plan {
namespace {

// The nearest parts of a formula that are worked out whenever it is. Lists are left out, since one
// that is only gone through must not be put in memory.
std::vector<const Expr*> surely_needed(const Expr& formula) {
  constexpr size_t kMostParts = 64;
  std::vector<const Expr*> parts{&formula};
  for (size_t next = 0; next < parts.size() && parts.size() < kMostParts; ++next) {
    const Expr& part = *parts[next];
    if (part.is_sim() || part.op == Op::Sequence || part.op == Op::Repeat ||
        part.type.is(TypeKind::List))
      continue;
    const bool is_lazy = part.op == Op::If || part.op == Op::And || part.op == Op::Or ||
                         part.op == Op::Fallback || part.op == Op::Require;
    for (const ExprPtr& operand :
         std::span(part.operands).first(is_lazy ? 1 : part.operands.size()))
      parts.push_back(operand.get());
  }
  std::erase_if(parts, [](const Expr* part) {
    return part->operands.empty() || part->type.is(TypeKind::List);
  });
  return parts;
}

Scalars lower_if(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scalars condition = context.lower(expr[0]);
  // What both branches need would otherwise be made once for each, doubling at every `if` inside
  // it.
  const std::vector<const Expr*> needed_by_then = surely_needed(expr[1]);
  for (const Expr* part : surely_needed(expr[2])) {
    if (std::ranges::find(needed_by_then, part) != needed_by_then.end())
      context.lower_under(scalars.usable(condition), *part);
  }
  const Checkpoint checkpoint(context);
  if (const Term is_known = scalars.usable(condition); !is_known->is_true())
    context.site.guards.push_back(is_known);
  const Term doubt = condition.margin.unsure;
  const auto branch = [&](Term guard, const Expr& formula) {
    return context.lower_under(context.widening ? scalars.any_of(guard, doubt) : guard, formula);
  };
  const Scalars then = branch(condition.only(), expr[1]);
  const Scalars otherwise = branch(graph.negation(condition.only()), expr[2]);
  Scalars result = scalars.select(condition.only(), then, otherwise);
  if (doubt != nullptr) result.margin = margin_of_choice(context, expr, condition, result);
  result.fault = graph.either(condition.fault, graph.unless(result.fault, condition.missing));
  result.missing = graph.either(result.missing, condition.missing);
  return result;
}

Scalars lower_logic(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  Scalars left = context.lower(expr[0]);
  if (expr.op == Op::Not) {
    left.parts = {graph.negation(left.only())};
    return left;
  }
  // `or` is `and` with true and false changing places.
  const auto oriented = [&](Term term) { return expr.op == Op::Or ? graph.negation(term) : term; };
  const Term undecided = graph.either(oriented(left.only()), left.missing);
  const Scalars right = context.lower_under(graph.unless(undecided, left.fault), expr[1]);
  Scalars result = scalars.of(expr.type, {oriented(graph.both(undecided, oriented(right.only())))});
  result.missing = graph.both(
      undecided, graph.either(right.missing, graph.both(left.missing, oriented(right.only()))));
  result.fault = graph.either(left.fault, graph.both(undecided, right.fault));
  if (const Term doubt = left.margin.unsure) {
    const Scalars other =
        lower_if_possible(context, graph.unless(undecided, left.fault), doubt, expr[1]);
    const Term may_agree =
        graph.either(oriented(other.only()), graph.negation(scalars.usable(other)));
    result.margin.unsure =
        graph.either(graph.both(doubt, may_agree),
                     graph.both(graph.either(undecided, doubt), scalars.doubt(other)));
  } else if (right.margin.is_set()) {
    result.margin.unsure = graph.both(undecided, right.margin.unsure);
  }
  return result;
}

Scalars lower_fallback(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  Scalars value = context.lower(expr[0]);
  const Term absent = std::exchange(value.missing, graph.boolean(false));
  const Scalars otherwise = context.lower_under(graph.unless(absent, value.fault), expr[1]);
  Scalars result = context.scalars.select(absent, otherwise, value);
  result.fault = graph.either(value.fault, graph.both(absent, otherwise.fault));
  if (!expr.type.is(TypeKind::Bool))
    result.margin.unsure = context.scalars.any_of(result.margin.unsure, value.margin.unsure);
  return result;
}

Scalars lower_require(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  Scalars value = context.lower(expr[0]);
  const Scalars condition = context.lower(expr[1]);
  const Term broken = graph.negation(graph.either(condition.only(), condition.missing));
  value.fault = graph.either(value.fault, graph.either(condition.fault, broken));
  return value;
}

Scalars lower_present(Lowering& context, const Expr& expr) {
  const Scalars value = context.lower(expr[0]);
  Scalars result = context.scalars.of(expr.type, {context.graph.negation(value.missing)});
  result.fault = context.scalars.fault(value);
  if (!value.missing->is_false() && !expr[0].type.is(TypeKind::Bool))
    result.margin.unsure = value.margin.unsure;
  return result;
}

}  // namespace

Scalars lower_control(Lowering& context, const Expr& expr) {
  switch (static_cast<ControlOp>(expr.op)) {
    case ControlOp::Require:
      return lower_require(context, expr);
    case ControlOp::Faulted:
      return context.scalars.of(expr.type, {context.scalars.fault(context.lower(expr[0]))});
    case ControlOp::If:
      return lower_if(context, expr);
    case ControlOp::And:
    case ControlOp::Or:
    case ControlOp::Not:
      return lower_logic(context, expr);
    case ControlOp::Fallback:
      return lower_fallback(context, expr);
    case ControlOp::Present:
      return lower_present(context, expr);
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
