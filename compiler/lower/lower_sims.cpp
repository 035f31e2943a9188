// Lowers a sim: as a loop that each lane leaves when its run is over, or as the kernel that the
// runtime explores for `outcomes`.
#include <fmt/format.h>

#include <unordered_set>

#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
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

}  // namespace

Scalars Lowering::trial_count(const Expr& trials) {
  const Scalars wanted = lower(trials[0]);
  const Term count = graph_.apply(KernelOp::RoundEven, wanted.only());
  const Term is_valid = graph_.both(
      math_.is_whole(wanted.only()),
      graph_.both(graph_.apply(KernelOp::Less, graph_.number(0), count),
                  graph_.apply(KernelOp::LessEqual, count, graph_.number(limits::kTrials))));
  const Term length =
      graph_.select(is_valid, graph_.apply(KernelOp::ToInt, count), graph_.integer(0));
  return scalars_.found(scalars_.spread(scalars_.of({}, {length}), {&wanted, 1}, false),
                      graph_.negation(is_valid), false);
}

void Lowering::bind_state(const Expr& sim, std::vector<Term> state, Term steps) {
  bind(sim[kState], scalars_.of(sim[kState].type, std::move(state)));
  bind(sim[kSteps], scalars_.of(Type::number(), {steps}));
}

// It carries the state, the steps finished, whether a step was a fault, and for a trace its list. A
// step that is a fault leaves the state as it was, for the message.
Term Lowering::sim_loop(const Expr& sim, const Scalars& start) {
  const int level = depth_;
  const size_t size = start.parts.size();
  const Term turn = graph_.variable(level);
  const Term steps = graph_.apply(KernelOp::ToFloat, turn);
  const auto carried = [&](size_t at, Kind kind) {
    return graph_.carried(level, static_cast<Word>(at), kind);
  };
  // A state that starts whole is assumed to stay so, until a step shows otherwise.
  std::vector<bool> whole;
  whole.reserve(size);
  for (const Term part : start.parts) whole.push_back(part->bounds.whole);

  while (true) {
    const Checkpoint checkpoint(*this);
    depth_ = level + 1;
    std::vector<Term> state;
    for (size_t at = 0; at < size; ++at) {
      const Term value = carried(at, start.parts[at]->kind);
      state.push_back(value->kind == Kind::Float
                          ? graph_.known(value, whole[at] ? Known::Whole : Known::Defined)
                          : value);
    }
    bind_state(sim, state, steps);
    const Scalars until = lower(sim[kUntil]);
    const Scalars next = lower(sim[kNext]);
    bool assumed_too_much = false;
    for (size_t at = 0; at < size; ++at) {
      if (whole[at] && !next.parts[at]->bounds.whole) assumed_too_much = true;
      whole[at] = whole[at] && next.parts[at]->bounds.whole;
    }
    if (assumed_too_much) continue;

    const Term failed = carried(size + 1, Kind::Bool);
    const Term is_over = graph_.either(failed, graph_.either(until.only(), until.fault));
    std::vector<Term> initial = start.parts;
    initial.insert(initial.end(), {graph_.number(0), start.fault});
    std::vector<Term> after = next.parts;
    after.insert(after.end(), {math_.add(steps, graph_.number(1)), next.fault});
    for (size_t at = 0; sim.lenient && at <= size; ++at)
      after[at] = graph_.select(next.fault, carried(at, after[at]->kind), after[at]);
    if (sim.op == Op::Trace) {
      initial.push_back(graph_.integer(0));
      after.push_back(traced(carried(size + 2, Kind::Int), turn, state, steps));
    }
    Node loop{.form = Form::Loop, .value = kSimLoop, .level = level};
    uint64_t free = 0;
    loop.operands = {
        nullptr,
        graph_.unless(graph_.apply(KernelOp::IntLess, turn, graph_.integer(sim.index)), is_over)};
    loop.operands.insert(loop.operands.end(), initial.begin(), initial.end());
    loop.operands.insert(loop.operands.end(), after.begin(), after.end());
    for (const Term operand : std::span(loop.operands).subspan(1)) free |= operand->free;
    for (const Term value : initial) loop.results.push_back(value->kind);
    used_guards_ = true;
    loop.operands[0] = guard_for(graph_, guards_, free & ~level_bit(level));
    return graph_.make(std::move(loop));
  }
}

Term Lowering::traced(Term list, Term length, const std::vector<Term>& state, Term steps) {
  std::vector<Term> operands{list, length};
  for (const Term word : state) operands.push_back(scalars_.widened(word));
  operands.push_back(steps);
  return graph_.call(kernel::Routine::Append, Kind::Int, std::move(operands));
}

// A lenient sim gives a record of the state and the steps at which its run stopped, for any reason.
Scalars Lowering::simulate(const Expr& sim) {
  const Scalars start = lower(sim[kStart]);
  const Term loop = sim_loop(sim, start);
  const Word size = std::ssize(start.parts);
  std::vector<Term> state;
  state.reserve(size);
  for (Word at = 0; at < size; ++at) state.push_back(graph_.result(loop, at));
  const Term steps = graph_.known(graph_.result(loop, size), Known::Whole);
  if (sim.lenient) {
    state.push_back(steps);
    return scalars_.of(sim.type, std::move(state));
  }

  const Checkpoint checkpoint(*this);
  bind_state(sim, state, steps);
  const Scalars until = lower(sim[kUntil]);
  Scalars result = lower(sim[kResult]);
  if (sim.op == Op::Trace) {
    const Term length = graph_.apply(KernelOp::ToInt, steps);
    result.margin = {};
    result.parts = {traced(graph_.result(loop, size + 2), length, state, steps),
                    graph_.apply(KernelOp::IntAdd, length, graph_.integer(1))};
  }
  result.fault = graph_.either(
      graph_.either(graph_.result(loop, size + 1), graph_.negation(holds(until))), result.fault);
  return result;
}

// The stage's kernel is as `Explorer` describes it.
Term Lowering::explorer(const Expr& sim) {
  Lowering paths(translation_, 2);
  paths.exploring_ = true;
  std::vector<Type> types;
  types.reserve(sim.free_variables.size() + 2);
  for (const Expr* variable : sim.free_variables) types.push_back(variable->type);
  types.insert(types.end(), {sim[kState].type, Type::number()});
  const Term items = graph_.load(Kind::Int, graph_.variable(0), graph_.integer(0));
  const std::vector<Scalars> given = scalars_.load_fields(types, items, graph_.variable(1));
  for (size_t at = 0; at < sim.free_variables.size(); ++at)
    paths.bind(*sim.free_variables[at], given[at]);
  const Term steps = given.back().only();
  paths.bind_state(sim, given[given.size() - 2].parts, steps);

  const Term is_start = graph_.apply(KernelOp::Less, steps, graph_.number(0));
  const Scalars start = paths.lower_under(is_start, sim[kStart]);
  const Scalars until = paths.lower_under(graph_.negation(is_start), sim[kUntil]);
  const Term is_over = graph_.unless(until.only(), is_start);
  const Scalars next =
      paths.lower_under(graph_.negation(graph_.either(is_start, until.only())), sim[kNext]);
  const Scalars result = paths.lower_under(is_over, sim[kResult]);
  const Scalars state = scalars_.select(is_start, start, next);
  const Term fault = graph_.either(graph_.unless(until.fault, is_start),
                                   graph_.select(is_over, result.fault, state.fault));

  Node stage{.form = Form::Explore, .results = {Kind::Int}};
  stage.operands = {graph_.integer(sim.index), graph_.integer(std::ssize(state.parts)), fault,
                    is_over};
  stage.operands.insert(stage.operands.end(), state.parts.begin(), state.parts.end());
  stage.operands.insert(stage.operands.end(), result.parts.begin(), result.parts.end());
  return graph_.result(graph_.make(std::move(stage)), 0);
}

// Each item is followed by its two probabilities. A lenient one gives a record of the state and the
// steps at which it stopped, and the `OutcomesStatus` that says why. `deep` is as in `Pass`.
Scalars Lowering::outcomes(const Expr& sim, Term deep) {
  if (cycle_ >= 0) refuse_reading_cycle(model_, sim, cycle_);
  std::vector<Term> operands{explorer(sim), graph_.integer(deep != nullptr ? 1 : 0)};
  uint64_t free = 0;
  for (const Expr* variable : sim.free_variables) {
    for (const Term word : scalars_.words(lower(*variable), variable->type)) {
      operands.push_back(word);
      free |= word->free;
    }
  }
  used_guards_ = true;
  Term guard = sim.lenient ? nullptr : guard_for(graph_, guards_, free);
  if (deep != nullptr) guard = graph_.both(guard_for(graph_, guards_, free | deep->free), deep);
  const Term call = graph_.call_several(kernel::Routine::Outcomes, std::vector(4, Kind::Int),
                                        std::move(operands), guard);
  const Term status = graph_.result(call, 2);
  if (sim.lenient) {
    Scalars stopped = scalars_.load_item(Type::record({}, {sim[kState].type, Type::number()}),
                                    graph_.result(call, 0), graph_.integer(0));
    stopped.parts.push_back(graph_.apply(KernelOp::ToFloat, status));
    return stopped;
  }
  const Term fault = graph_.apply(KernelOp::IntLess, graph_.integer(0), status);
  return {{graph_.result(call, 0), graph_.select(fault, graph_.integer(0), graph_.result(call, 1))},
          graph_.boolean(false),
          fault};
}

// Goes through a list of runs anew, wherever a column or a `let` names it.
void Lowering::extend_runs(Items& items, const Expr& list) {
  Scope* const outer = scope_;
  if (list.op == Op::Let) {
    scope_ = &scopes_.front();
    extend(items, *model_.lets[list.index].formula);
  } else if (list.op == Op::Column) {
    const Scalars row = lower(list[0]);
    if (items.missing == nullptr) items.missing = row.missing;
    if (const Term unsure = row.margin.unsure)
      items.unsure = scalars_.any_of(items.unsure, finds(items.nest, unsure));
    add_filter(items, {.holds = scalars_.usable(row), .fault = row.fault});
    enter_row(list.table, row.only());
    extend(items, *model_[{list.table, static_cast<int>(list.index)}].formula);
  } else if (list.op == Op::Trials) {
    add_loop(items, trial_count(list), {.unbounded = true, .sampled = true});
    const Term trial = graph_.apply(KernelOp::ToFloat, graph_.variable(depth_ - 1));
    items.item = scalars_.of(Type::number(), {math_.add(trial, graph_.number(1))});
  } else {
    Scalars length = items.pass.deep != nullptr ? outcomes(list, items.pass.deep) : lower(list);
    const Term address = length.parts[0];
    const Term tail =
        address->is(Form::Result) ? graph_.result(address->operands[0], 3) : graph_.integer(0);
    items.tail =
        fold_over(graph_, items.nest, kernel::Fold::Max, graph_.apply(KernelOp::ToFloat, tail));
    length.parts = {length.parts[1]};
    add_loop(items, length, {});
    const std::vector<Scalars> ending = scalars_.load_fields(
        {list.type.item(), Type::number(), Type::number()}, address, graph_.variable(depth_ - 1));
    items.item = ending[0];
    items.weight = ending[1].only();
    items.early_weight = ending[2].only();
  }
  scope_ = outer;
}

Scalars Lowering::equilibrium(const Expr& expr) {
  const std::vector<Scalars> operands = lower_operands(expr);
  const std::vector<Term>& payoffs = operands[0].parts;
  const Term is_sound = graph_.both(scalars_.usable(operands[0]), scalars_.usable(operands[1]));
  const Term count =
      graph_.select(graph_.both(is_sound, graph_.apply(KernelOp::LessEqual, operands[1].only(),
                                                       graph_.number(limits::kEquilibriumOptions))),
                    operands[1].only(), graph_.number(0));
  const Term runs = graph_.apply(KernelOp::Less, graph_.number(0), count);
  const Term call = graph_.call_several(kernel::Routine::Equilibrium, {Kind::Int, Kind::Bool},
                                        {payoffs[0], payoffs[1], count}, runs);
  const Term unsolved = graph_.result(call, 1);
  const Term length =
      graph_.select(unsolved, graph_.integer(0), graph_.apply(KernelOp::ToInt, count));
  Scalars weights = scalars_.of(expr.type, {graph_.result(call, 0), length});
  if (const Margin& margin = operands[0].margin; !margin.low.empty()) {
    const Term bounds =
        graph_.call_several(kernel::Routine::EquilibriumBounds, {Kind::Int, Kind::Int},
                            {margin.low[0], margin.low[1], margin.high[0], count}, runs);
    weights.margin = {
        {graph_.result(bounds, 0), length}, {graph_.result(bounds, 1), length}, margin.unsure};
  }
  return scalars_.found(scalars_.spread(std::move(weights), operands, false), unsolved, false);
}

}  // namespace tare::plan
