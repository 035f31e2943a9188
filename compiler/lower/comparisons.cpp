// Lowers comparisons.
#include "compiler/lower/comparisons.h"

#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"
#include "compiler/lower/numbers.h"
#include "compiler/lower/overflow.h"
#include "compiler/model/conditions.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

Term allowance(Lowering& context, const Expr& within, const std::vector<Scalars>& operands) {
  return is_relative(within)
             ? context.math.multiply(operands[1].only(), context.math.abs(operands[2].only()))
             : operands[1].only();
}

}  // namespace

Scalars lower_comparison(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  std::vector<Scalars> operands = context.lower_operands(expr);
  const Type& type = expr[0].type;
  if (type.is(TypeKind::Number) && expr.op != Op::Within) {
    const std::vector<Term> values =
        Overflow(graph).for_comparing(unbounded_operands(context, expr, operands));
    const Term is_missing = scalars.spread(scalars.of(expr.type, {}), operands, true).missing;
    for (size_t at = 0; at < operands.size(); ++at)
      operands[at].parts = {graph.select(is_missing, operands[at].only(), values[at])};
  }
  const auto less = [&](size_t left, size_t right) {
    const Term a = operands[left].only();
    const Term b = operands[right].only();
    if (type.is(TypeKind::Number)) return math.less(a, b);
    if (type.is(TypeKind::Text)) return graph.call(Routine::TextLess, Kind::Bool, {a, b});
    return graph.apply(KernelOp::IntLess, a, b);
  };
  const auto equal = [&](size_t left, size_t right) {
    Term all = graph.boolean(true);
    for (size_t part = 0; part < operands[left].parts.size(); ++part) {
      const Term a = operands[left].parts[part];
      const Term b = operands[right].parts[part];
      if (a->kind == Kind::Bool) return graph.select(a, b, graph.negation(b));
      all = graph.both(
          all, a->kind == Kind::Float ? math.equal(a, b) : graph.apply(KernelOp::IntEqual, a, b));
    }
    return all;
  };
  const auto within = [&] {
    const Term value = operands[0].only();
    const Term target = operands[2].only();

    const Term near = math.less_or_equal(math.abs(math.subtract(value, target)),
                                         allowance(context, expr, operands));
    return graph.select(graph.both(math.is_finite(value), math.is_finite(target)), near,
                        graph.apply(KernelOp::Equal, value, target));
  };
  const auto outcome = [&] {
    switch (static_cast<ComparisonOp>(expr.op)) {
      case ComparisonOp::Equal:
        return equal(0, 1);
      case ComparisonOp::NotEqual:
        return graph.negation(equal(0, 1));
      case ComparisonOp::Less:
        return less(0, 1);
      case ComparisonOp::LessEqual:
        return graph.negation(less(1, 0));
      case ComparisonOp::Greater:
        return less(1, 0);
      case ComparisonOp::GreaterEqual:
        return graph.negation(less(0, 1));
      case ComparisonOp::Between:
        return graph.negation(graph.either(less(0, 1), less(2, 0)));
      case ComparisonOp::Within:
        return within();
    }
    unexpected(expr.op);
  };
  Scalars result = scalars.of(expr.type, {outcome()});
  result.margin = closeness(context, expr, operands);
  return scalars.spread(std::move(result), operands, false);
}

}  // namespace tare::plan
