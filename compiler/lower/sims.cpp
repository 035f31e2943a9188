// Lowers a sim: as a loop that each lane leaves when its run is over, or as the kernel that the
// runtime explores for `outcomes`.
#include "compiler/lower/sims.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/lower/items.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/list_margins.h"
#include "compiler/lower/runs/explorer.h"
#include "compiler/lower/runs/simulate.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

// The explored kernel runs apart from the cell that asks, so it cannot wait for an unfinished one.
void refuse_reading_cycle(const Model& model, const Expr& outcomes, int cycle) {
  std::unordered_set<const Expr*> seen;
  walk(outcomes, seen, [&](const Expr& part) {
    if (part.op != Op::Column) return;
    const Column& column = model[{part.table, static_cast<int>(part.index)}];
    if (column.cycle != cycle) return;
    throw Error(
        error(fmt::format(
                  "`outcomes` cannot read `{}`, which depends on these outcomes in other rows",
                  column.name))
            .at(part.span)
            .suggest("use `trials` here instead"));
  });
}

Scalars trial_count(Lowering& context, const Expr& trials) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scalars wanted = context.lower(trials[0]);
  const Term count = graph.apply(KernelOp::RoundEven, wanted.only());
  const Term is_valid = graph.both(
      context.math.is_whole(wanted.only()),
      graph.both(graph.apply(KernelOp::Less, graph.number(0), count),
                 graph.apply(KernelOp::LessEqual, count, graph.number(limits::kTrials))));
  const Term length = graph.select(is_valid, graph.apply(KernelOp::ToInt, count), graph.integer(0));
  return scalars.found(scalars.spread(scalars.of({}, {length}), {&wanted, 1}, false),
                       graph.negation(is_valid), false);
}

// Each item is followed by its two probabilities. With `reports_stop` it gives a record of the
// state and the steps at which it stopped, and the `OutcomesStatus` that says why. `deep` is as in
// `Pass`.
Scalars outcomes(Lowering& context, const Expr& sim, Term deep) {
  Graph& graph = context.graph;
  if (context.cycle >= 0) refuse_reading_cycle(context.model, sim, context.cycle);
  std::vector<Term> operands{explorer(context, sim), graph.integer(deep != nullptr ? 1 : 0)};
  for (const Term size : memory_sizes(context, sim)) operands.push_back(size);
  uint64_t free = 0;
  for (const Expr* variable : sim.free_variables) {
    for (const Term word : context.scalars.words(context.lower(*variable), variable->type)) {
      operands.push_back(word);
      free |= word->free;
    }
  }
  context.used_guards = true;
  Term guard = sim.reports_stop ? nullptr : guard_for(graph, context.site.guards, free);
  if (deep != nullptr)
    guard = graph.both(guard_for(graph, context.site.guards, free | deep->free), deep);
  const Term call = graph.call_several(kernel::Routine::Outcomes, std::vector(4, Kind::Int),
                                       std::move(operands), guard);
  const Term status = graph.result(call, 2);
  if (sim.reports_stop) {
    Scalars stopped =
        context.scalars.load_item(Type::record({}, {sim[kState].type, Type::number()}),
                                  graph.result(call, 0), graph.integer(0));
    stopped.parts.push_back(graph.apply(KernelOp::ToFloat, status));
    return stopped;
  }
  const Term fault = graph.apply(KernelOp::IntLess, graph.integer(0), status);
  return {{graph.result(call, 0), graph.select(fault, graph.integer(0), graph.result(call, 1))},
          graph.boolean(false),
          fault};
}

Scalars equilibrium(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> operands = context.lower_operands(expr);
  const std::vector<Term>& payoffs = operands[0].parts;
  const Term is_sound = graph.both(scalars.usable(operands[0]), scalars.usable(operands[1]));
  const Term count =
      graph.select(graph.both(is_sound, graph.apply(KernelOp::LessEqual, operands[1].only(),
                                                    graph.number(limits::kEquilibriumOptions))),
                   operands[1].only(), graph.number(0));
  const Term runs = graph.apply(KernelOp::Less, graph.number(0), count);
  const Term call = graph.call_several(kernel::Routine::Equilibrium, {Kind::Int, Kind::Bool},
                                       {payoffs[0], payoffs[1], count}, runs);
  const Term unsolved = graph.result(call, 1);
  const Term length = graph.select(unsolved, graph.integer(0), graph.apply(KernelOp::ToInt, count));
  Scalars weights = scalars.of(expr.type, {graph.result(call, 0), length});
  if (const Margin& margin = operands[0].margin; !margin.low.empty()) {
    const Term bounds =
        graph.call_several(kernel::Routine::EquilibriumBounds, {Kind::Int, Kind::Int},
                           {margin.low[0], margin.low[1], margin.high[0], count}, runs);
    weights.margin = {
        {graph.result(bounds, 0), length}, {graph.result(bounds, 1), length}, margin.unsure};
  }
  return scalars.found(scalars.spread(std::move(weights), operands, false), unsolved, false);
}

}  // namespace

void add_runs(Lowering& context, Items& items, const Expr& list) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scopes::Mark outer = context.scopes.mark();
  if (list.op == Op::Let) {
    context.scopes.return_to_top();
    add_items(context, items, *context.model.lets[list.index].formula);
  } else if (list.op == Op::Column) {
    const Scalars row = context.lower(list[0]);
    if (items.missing == nullptr) items.missing = row.missing;
    if (const Term unsure = row.margin.unsure)
      items.unsure = scalars.any_of(items.unsure, any_item_has(context, items.nest, unsure));
    add_filter(context, items, {.holds = scalars.usable(row), .fault = row.fault});
    context.enter_row(list.table, row.only());
    add_items(context, items, *context.model[{list.table, static_cast<int>(list.index)}].formula);
  } else if (list.op == Op::Trials) {
    add_loop(context, items, trial_count(context, list), {.unbounded = true, .sampled = true});
    const Term trial = graph.apply(KernelOp::ToFloat, graph.variable(context.site.depth - 1));
    items.item = scalars.of(Type::number(), {context.math.add(trial, graph.number(1))});
  } else {
    Scalars length =
        items.pass.deep != nullptr ? outcomes(context, list, items.pass.deep) : context.lower(list);
    const Term address = length.parts[0];
    const Term tail =
        address->is(Form::Result) ? graph.result(address->operands[0], 3) : graph.integer(0);
    items.tail =
        fold_over(graph, items.nest, kernel::Fold::Max, graph.apply(KernelOp::ToFloat, tail));
    length.parts = {length.parts[1]};
    add_loop(context, items, length, {});
    const std::vector<Scalars> ending =
        scalars.load_fields({list.type.item(), Type::number(), Type::number()}, address,
                            graph.variable(context.site.depth - 1));
    items.item = ending[0];
    items.weight = ending[1].only();
    items.early_weight = ending[2].only();
  }
  context.scopes.return_to(outer);
}

Scalars lower_sim(Lowering& context, const Expr& expr) {
  switch (static_cast<SimOp>(expr.op)) {
    case SimOp::Simulate:
    case SimOp::Trace:
    case SimOp::History:
      return simulate(context, expr);
    case SimOp::Outcomes:
      return outcomes(context, expr, nullptr);
    case SimOp::TooClose: {
      const Scalars condition = context.lower(expr[0]);
      return context.scalars.of(expr.type, {context.graph.both(context.scalars.doubt(condition),
                                                               context.scalars.usable(condition))});
    }
    case SimOp::Equilibrium:
      return equilibrium(context, expr);
    // Trials are only gone through.
    case SimOp::Trials:
      break;
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
