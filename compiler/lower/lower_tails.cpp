// `outcomes` leaves the least likely runs unfinished. Where the last ones that it did finish still
// move a result, it searches deeper, and where they move it even then, the result is a fault.
#include "compiler/lower/lowering.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;
using kernel::OutcomesTail;

// The most that the last stretch of a search may add to a total, as a share of it.
constexpr double kSettled = 1e-9;

}  // namespace

Lowering::Sway Lowering::sway_of_tail(const Expr& expr, const Items& items, Term result) {
  const auto tail_is = [&](OutcomesTail tail) {
    return graph_.apply(KernelOp::Equal, items.tail, graph_.number(static_cast<double>(tail)));
  };
  const Term late = graph_.apply(KernelOp::Subtract, items.weight, items.early_weight);
  const auto total = [&](Term size, Term weight) {
    return fold_over(graph_, items.nest, Fold::Sum, math_.multiply(size, weight));
  };
  const auto allowed = [&](Term size) {
    return math_.multiply(graph_.number(kSettled), total(size, items.weight));
  };
  const auto moves = [&](Term size) {
    return graph_.apply(KernelOp::Less, allowed(size), total(size, late));
  };

  const Term value = items.item.only();
  Term size = math_.abs(value);
  if (expr.op == Op::Variance) {
    const Term deviation = math_.subtract(value, mean_of(items, value));
    size = math_.multiply(deviation, deviation);
  }
  Term swayed = moves(graph_.number(1));
  if (expr.op == Op::Percentile) {
    Items early = items;
    early.weight = items.early_weight;
    size = graph_.number(1);
    swayed = graph_.either(
        swayed,
        graph_.negation(math_.equal(percentile_at(early, value, lower(expr[1]).only()), result)));
  } else if (!(value->bounds.low >= 0 && value->bounds.high <= 1)) {
    // A share is off by no more than what is unfinished.
    swayed = graph_.either(swayed, moves(size));
  }
  const Term is_faint =
      graph_.either(moves(size), graph_.apply(KernelOp::Equal, allowed(size), graph_.number(0)));
  return {graph_.unless(swayed, tail_is(OutcomesTail::None)),
          graph_.both(is_faint, tail_is(OutcomesTail::Cheap))};
}

Scalars Lowering::with_tail(const Expr& expr, const Items& items, const Scalars& first) {
  const Sway sway = sway_of_tail(expr, items, first.only());
  const Term goes_deep = graph_.either(sway.swayed, sway.worth_a_look);
  const Items deep = present_items(expr[0], expr[0].is_closed(), {.deep = goes_deep});
  Scalars second = summary(expr, deep);
  // Values that grow past what a float holds are no more settled than those that still grow.
  const Term unsettled = graph_.either(sway_of_tail(expr, deep, second.only()).swayed,
                                       graph_.negation(math_.is_finite(second.only())));
  second.fault = graph_.either(second.fault, graph_.unless(unsettled, second.missing));
  const Term is_better = graph_.both(goes_deep, graph_.negation(scalars_.fault(second)));
  return scalars_.select(graph_.either(sway.swayed, is_better), second, first);
}

}  // namespace tare::plan
