// `outcomes` leaves the least likely runs unfinished. Where the last ones that it did finish still
// move a result, it searches deeper, and where they move it even then, the result is a fault.
#include "compiler/lower/margins/tails.h"

#include "compiler/lower/aggregates.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lowering.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;
using kernel::OutcomesTail;

// The most that the last stretch of a search may add to a total, as a share of it.
constexpr double kSettled = 1e-9;

// Whether the unfinished runs of `outcomes` may matter to a result.
struct Sway {
  Term swayed = nullptr;
  Term worth_a_look = nullptr;  // the result is so faint that they might, and a look is cheap
};

Sway sway_of_tail(Lowering& context, const Expr& expr, const Items& items, Term result) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const auto tail_is = [&](OutcomesTail tail) {
    return graph.apply(KernelOp::Equal, items.tail, graph.number(static_cast<double>(tail)));
  };
  const Term late = graph.apply(KernelOp::Subtract, items.weight, items.early_weight);
  const auto total = [&](Term size, Term weight) {
    return fold_over(graph, items.nest, Fold::Sum, math.multiply(size, weight));
  };
  const auto allowed = [&](Term size) {
    return math.multiply(graph.number(kSettled), total(size, items.weight));
  };
  const auto moves = [&](Term size) {
    return graph.apply(KernelOp::Less, allowed(size), total(size, late));
  };

  const Term value = items.item.only();
  Term size = math.abs(value);
  if (expr.op == Op::Variance) {
    const Term deviation = math.subtract(value, mean_of(context, items, value));
    size = math.multiply(deviation, deviation);
  }
  Term swayed = moves(graph.number(1));
  if (expr.op == Op::Percentile) {
    Items early = items;
    early.weight = items.early_weight;
    size = graph.number(1);
    swayed = graph.either(
        swayed, graph.negation(math.equal(
                    percentile_at(context, early, value, context.lower(expr[1]).only()), result)));
  } else if (!(value->bounds.low >= 0 && value->bounds.high <= 1)) {
    // A share is off by no more than what is unfinished.
    swayed = graph.either(swayed, moves(size));
  }
  const Term is_faint =
      graph.either(moves(size), graph.apply(KernelOp::Equal, allowed(size), graph.number(0)));
  return {graph.unless(swayed, tail_is(OutcomesTail::None)),
          graph.both(is_faint, tail_is(OutcomesTail::Cheap))};
}

}  // namespace

Scalars with_tail(Lowering& context, const Expr& expr, const Items& items, const Scalars& first) {
  Graph& graph = context.graph;
  const Sway sway = sway_of_tail(context, expr, items, first.only());
  const Term goes_deep = graph.either(sway.swayed, sway.worth_a_look);
  const Items deep = present_items(context, expr[0], expr[0].is_closed(), {.deep = goes_deep});
  Scalars second = summary_of(context, expr, deep);
  // Values that grow past what a float holds are no more settled than those that still grow.
  const Term unsettled = graph.either(sway_of_tail(context, expr, deep, second.only()).swayed,
                                      graph.negation(context.math.is_finite(second.only())));
  second.fault = graph.either(second.fault, graph.unless(unsettled, second.missing));
  const Term is_better = graph.both(goes_deep, graph.negation(context.scalars.fault(second)));
  return context.scalars.select(graph.either(sway.swayed, is_better), second, first);
}

}  // namespace tare::plan
