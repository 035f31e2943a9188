// Lowers draws. A sampled one is a pure function of the seed, the trial, the step and its place;
// while every outcome is being explored, it asks which way the lane's path goes.
#include "compiler/lower/draws.h"

#include <utility>

#include "compiler/lower/dice.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/searches.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

// SplitMix64 (Steele, Lea and Flood, 2014): output `counter` of the stream that starts at `seed`.
Term split_mix(Graph& graph, Term seed, Term counter) {
  const auto word = [&](uint64_t bits) { return graph.integer(static_cast<Word>(bits)); };
  const auto spread = [&](Term z, Word shift) {
    return graph.apply(KernelOp::BitXor, z,
                       graph.apply(KernelOp::ShiftRight, z, graph.integer(shift)));
  };
  Term z = graph.apply(KernelOp::IntAdd, seed,
                       graph.apply(KernelOp::IntMultiply, counter, word(0x9E3779B97F4A7C15)));
  z = graph.apply(KernelOp::IntMultiply, spread(z, 30), word(0xBF58476D1CE4E5B9));
  z = graph.apply(KernelOp::IntMultiply, spread(z, 27), word(0x94D049BB133111EB));
  return spread(z, 31);
}

// The trial's stream is the same at every step, and the counter in every lane, so only one mix is
// done for each draw.
Term random_bits(Graph& graph, Term trial, Term counter) {
  const Term seed = split_mix(graph, graph.input({.what = Input::What::Seed}), graph.integer(1));
  return split_mix(graph, split_mix(graph, seed, trial), counter);
}

// From 0 up to but not including 1.
Term fraction(Graph& graph, Term trial, Term counter) {
  const Term bits = random_bits(graph, trial, counter);
  const Term one = graph.number(1);
  const Term digits = graph.apply(KernelOp::ShiftRight, bits, graph.integer(12));
  const Term from_one = graph.apply(
      KernelOp::FromBits, graph.apply(KernelOp::BitXor, digits, graph.integer(one->value)));
  return graph.apply(KernelOp::Subtract, graph.known(from_one, Known::OneToTwo), one);
}

Term rolled(Lowering& context, Term count, Term sides, Term trial, Term counter) {
  Graph& graph = context.graph;
  constexpr double kUnrolledDice = 4;
  const Term die =
      fraction(graph, trial, split_mix(graph, counter, graph.variable(context.site.depth)));
  const Term face = context.math.add(
      graph.apply(KernelOp::Floor, context.math.multiply(die, sides)), graph.number(1));
  const Step dice{.level = context.site.depth,
                  .count = graph.apply(KernelOp::ToInt, count),
                  .unrolled = count->is(Form::Constant) && count->number() <= kUnrolledDice};
  const Term plain = fold_over(graph, {.steps = {dice}}, kernel::Fold::Sum, face);
  const Term compound = is_compound(graph, sides);
  if (compound->is_false()) return plain;
  return graph.select(compound,
                      graph.call(Routine::RollDice, Kind::Float,
                                 {count, sides, random_bits(graph, trial, counter)}, compound),
                      plain);
}

// Weights that stay the same are added up once, outside the loops that draw.
Term picked_position(Graph& graph, const std::vector<Term>& weights, Term share) {
  const Term totals = graph.call_several(Routine::RunningWeights, {Kind::Int, Kind::Int}, weights);
  return graph.call(Routine::PickPosition, Kind::Float,
                    {graph.result(totals, 0), graph.result(totals, 1), share});
}

Term fork_path(Lowering& context, Routine routine, Kind kind, Term place,
               const std::vector<Term>& inputs) {
  Graph& graph = context.graph;
  std::vector<Term> operands{graph.variable(0), graph.variable(1), place};
  operands.insert(operands.end(), inputs.begin(), inputs.end());
  // To fork at a draw that is not needed would give the same answer, from more paths.
  context.used_guards = true;
  return graph.call(routine, kind, std::move(operands),
                    guard_for(graph, context.site.guards, ~uint64_t{0}));
}

}  // namespace

Scalars lower_draw(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const size_t input_count = expr.op == Op::Uniform ? 2 : 1;
  const auto whole = [&](size_t at) {
    return graph.apply(KernelOp::ToInt, context.lower(expr[at]).only());
  };
  Term counter = graph.integer(expr.index);
  for (size_t at = input_count + 1; at < expr.operands.size(); ++at)
    counter = split_mix(graph, counter, whole(at));

  const Term trial = context.exploring ? nullptr : whole(input_count);
  const auto drawn = [&] { return fraction(graph, trial, counter); };
  if (expr.op == Op::Pick && !context.exploring) {
    if (std::optional<Scalars> position = pick_by_search(context, expr[0], drawn()))
      return std::move(*position);
  }
  std::vector<Scalars> inputs;
  inputs.reserve(input_count);
  for (size_t at = 0; at < input_count; ++at) inputs.push_back(context.lower(expr[at]));
  const std::vector<Term>& x = inputs[0].parts;
  Term value = nullptr;
  switch (static_cast<DrawOp>(expr.op)) {
    case DrawOp::Chance:
      value = context.exploring ? fork_path(context, Routine::ForkChance, Kind::Bool, counter, x)
                                : graph.apply(KernelOp::Less, drawn(), x[0]);
      break;
    case DrawOp::Pick:
      value = context.exploring ? fork_path(context, Routine::ForkPick, Kind::Float, counter, x)
                                : picked_position(graph, x, drawn());
      break;
    case DrawOp::Roll: {
      const Term total = context.exploring ? fork_path(context, Routine::ForkRoll, Kind::Float,
                                                       counter, {x[0], x[1]})
                                           : rolled(context, x[0], x[1], trial, counter);
      const Ratio size = expr[0].type.size;
      value = math.to_base(math.add(total, x[2]), size.numerator, size.denominator);
      break;
    }
    case DrawOp::Uniform:
      value = math.add(
          x[0], math.multiply(graph.apply(KernelOp::Subtract, inputs[1].only(), x[0]), drawn()));
      break;
  }
  return context.scalars.spread(context.scalars.of(expr.type, {value}), inputs, false);
}

Term item_number(Lowering& context, int first_level) {
  Graph& graph = context.graph;
  Term turns = first_level < context.site.depth ? graph.variable(first_level) : graph.integer(0);
  // A number is held in a float, so only the top bits of a mix are kept.
  for (int level = first_level + 1; level < context.site.depth; ++level) {
    turns = graph.apply(KernelOp::ShiftRight, split_mix(graph, turns, graph.variable(level)),
                        graph.integer(13));
  }
  return graph.apply(KernelOp::ToFloat, turns);
}

}  // namespace tare::plan
