// The loop of a run, what a trace or a history notes of each step, and the life of its memory.
#include "compiler/lower/runs/simulate.h"

#include <algorithm>

#include "compiler/lower/lowering.h"
#include "compiler/lower/statements.h"
#include "compiler/terms/loop_builder.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

// One run of a sim, and what it carries from step to step.
struct SimLoop {
  Term term = nullptr;
  std::vector<Carried> state;
  Carried steps;
  Carried failed;
  bool can_fail = true;
  Carried notes;
};

void bind_state(Lowering& context, const Expr& sim, std::vector<Term> state, Term steps) {
  context.bind(sim[kState], context.scalars.of(sim[kState].type, std::move(state)));
  context.bind(sim[kSteps], context.scalars.of(Type::number(), {steps}));
}

// The list of a trace or a history, with the state that is bound as item `index`.
Term noted(Lowering& context, const Expr& sim, Term list, Term index, Term is_unsound) {
  Graph& graph = context.graph;
  const Scalars value = context.lower(sim[sim.op == Op::Trace ? kShown : kResult]);
  std::vector<Term> words = value.parts;
  words.push_back(sim.op == Op::Trace ? context.lower(sim[kSteps]).only()
                                      : graph.either(is_unsound, value.fault));
  for (Term& word : words) word = context.scalars.widened(word);
  if (sim.op == Op::Trace) {
    words.insert(words.begin(), {list, index});
    return graph.call(Routine::Append, Kind::Int, std::move(words));
  }
  const Term first = graph.apply(KernelOp::IntMultiply, index, graph.integer(std::ssize(words)));
  for (Word at = 0; at < std::ssize(words); ++at)
    list = graph.write(graph.boolean(true), list,
                       graph.apply(KernelOp::IntAdd, first, graph.integer(at)), words[at]);
  return list;
}

SimLoop sim_loop(Lowering& context, const Expr& sim, const Scalars& start, Term notes,
                 bool has_own_loop) {
  Graph& graph = context.graph;
  const int level = context.site.depth;
  const Term turn = graph.variable(level);
  const Term steps = graph.apply(KernelOp::ToFloat, turn);
  // A state that starts whole is assumed to stay so, until a step shows otherwise.
  std::vector<bool> whole;
  whole.reserve(start.parts.size());
  for (const Term part : start.parts) whole.push_back(part->bounds.whole);
  while (true) {
    const Checkpoint checkpoint(context);
    context.site.depth = level + 1;
    context.site.sim_level = level;
    LoopBuilder loop(graph, level);
    SimLoop made;
    std::vector<Term> state;
    for (size_t at = 0; at < whole.size(); ++at) {
      const Term value = made.state.emplace_back(loop.carry(start.parts[at])).now;
      state.push_back(value->kind == Kind::Float
                          ? graph.known(value, whole[at] ? Known::Whole : Known::Defined)
                          : value);
    }
    bind_state(context, sim, state, steps);
    const Scalars until = context.lower(sim[kUntil]);
    if (sim.op != Op::Simulate) {
      made.notes = loop.carry(notes);
      const Term longer = noted(context, sim, made.notes.now, turn, graph.boolean(false));
      loop.set_next(made.notes, longer);
      context.site.before_write.push_back(longer);
    }
    const Scalars next = context.lower(sim[kNext]);
    bool assumed_too_much = false;
    for (size_t at = 0; at < whole.size(); ++at) {
      if (whole[at] && !next.parts[at]->bounds.whole) assumed_too_much = true;
      whole[at] = whole[at] && next.parts[at]->bounds.whole;
    }
    if (assumed_too_much) continue;

    const auto advance = [&](const Carried& carried, Term value) {
      loop.set_next(carried,
                    sim.reports_stop ? graph.select(next.fault, carried.now, value) : value);
    };
    for (size_t at = 0; at < whole.size(); ++at) advance(made.state[at], next.parts[at]);
    made.steps = loop.carry(graph.number(0));
    advance(made.steps, context.math.add(steps, graph.number(1)));
    made.failed = loop.carry(start.fault);
    loop.set_next(made.failed, next.fault);
    // A run that starts sound and cannot fail need not be asked at each step.
    made.can_fail = !start.fault->is_false() || !next.fault->is_false();
    const Term is_over = graph.either(made.can_fail ? made.failed.now : start.fault,
                                      graph.either(until.only(), until.fault));
    const Term goes_on =
        graph.unless(graph.apply(KernelOp::IntLess, turn, graph.integer(sim.index)), is_over);
    context.used_guards = true;
    const Term guard = has_own_loop
                           ? graph.boolean(true)
                           : guard_for(graph, context.site.guards, loop.free_variables(goes_on));
    made.term = loop.finish(guard, goes_on, kSimLoop);
    return made;
  }
}

// `inside` is as `in_own_loop` gives it, or null. `memory` gets the last word of the state.
Scalars play(Lowering& context, const Expr& sim, Term inside, Term& memory) {
  Graph& graph = context.graph;
  Term notes = graph.integer(0);
  if (sim.op == Op::History) {
    const Term items = context.math.add(context.lower(sim[kHorizon]).only(), graph.number(1));
    const Term words = graph.apply(
        KernelOp::ToInt, context.math.multiply(items, graph.number(word_count(sim.type.item()))));
    notes = graph.call(Routine::Reserve, Kind::Int, {words, inside});
  }
  const SimLoop loop = sim_loop(context, sim, context.lower(sim[kStart]), notes, inside != nullptr);
  const auto last = [&](const Carried& carried) { return graph.result(loop.term, carried.index); };
  std::vector<Term> state(loop.state.size());
  std::ranges::transform(loop.state, state.begin(), last);
  if (sim.has_groups()) memory = state.back();
  const Term steps = graph.known(last(loop.steps), Known::Whole);
  if (sim.reports_stop) {
    if (sim.has_groups())
      state.back() = graph.call(Routine::CopyMemory, Kind::Int, {memory, inside});
    state.push_back(steps);
    return context.scalars.of(sim.type, std::move(state));
  }
  const Checkpoint checkpoint(context);
  bind_state(context, sim, state, steps);
  const Term is_unsound =
      graph.either(loop.can_fail ? last(loop.failed) : graph.boolean(false),
                   graph.negation(context.scalars.holds(context.lower(sim[kUntil]))));
  Scalars result = context.lower(sim[kResult]);
  result.fault = graph.either(is_unsound, result.fault);
  if (sim.op == Op::Simulate) return result;
  const Term length = graph.apply(KernelOp::ToInt, steps);
  Scalars list =
      context.scalars.of(sim.type, {noted(context, sim, last(loop.notes), length, is_unsound),
                                    graph.apply(KernelOp::IntAdd, length, graph.integer(1))});
  if (sim.op == Op::Trace) list.fault = result.fault;
  return list;
}

}  // namespace

std::array<Term, 2> memory_sizes(Lowering& context, const Expr& sim) {
  Graph& graph = context.graph;
  if (!sim.has_groups()) return {graph.integer(0), graph.integer(0)};
  // Where the guards do not hold, the lists that it counts are empty, and it is still large enough.
  return {graph.apply(KernelOp::ToInt, context.lower(sim[kWords]).only()),
          graph.integer(static_cast<Word>(sim.value.as<double>()))};
}

Scalars simulate(Lowering& context, const Expr& sim) {
  Graph& graph = context.graph;
  Term memory = nullptr;
  if (!sim.has_groups() && sim.op != Op::History) return play(context, sim, nullptr, memory);
  const auto run = [&](Term inside) {
    context.site.owns_memory = context.site.knows_fields = true;
    const auto [below, above] = memory_sizes(context, sim);
    context.bind(sim[kMemory], context.scalars.of({}, {graph.call(Routine::BorrowMemory, Kind::Int,
                                                                  {below, above, inside})}));
    const Scalars result = play(context, sim, inside, memory);
    std::vector<Term> words = result.parts;
    words.push_back(result.fault);
    words.push_back(sim.has_groups()
                        ? graph.call(Routine::ReturnMemory, Kind::Int, {graph.after(memory, words)})
                        : inside);
    return words;
  };
  // Fields are assumed to stay whole, until some line shows otherwise.
  while (true) {
    const size_t known = context.fractional.size();
    const std::vector<Term> words = in_own_loop(context, run);
    if (context.fractional.size() != known) continue;
    Scalars result = context.scalars.of(sim.type, {words.begin(), words.end() - 2});
    result.fault = words[words.size() - 2];
    return result;
  }
}

}  // namespace tare::plan
