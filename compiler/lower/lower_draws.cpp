// Lowers draws. A sampled one is a pure function of the seed, the trial, the step and its place;
// while every outcome is being explored, it asks which way the lane's path goes.
#include "compiler/lower/lowering.h"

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

// From 0 up to but not including 1. The trial's stream is the same at every step, and the counter
// in every lane, so only one mix is done for each draw.
Term fraction(Graph& graph, Term trial, Term counter) {
  const Term seed = split_mix(graph, graph.input({.what = Input::What::Seed}), graph.integer(1));
  const Term bits = split_mix(graph, split_mix(graph, seed, trial), counter);
  const Term one = graph.number(1);
  const Term digits = graph.apply(KernelOp::ShiftRight, bits, graph.integer(12));
  const Term from_one = graph.apply(
      KernelOp::FromBits, graph.apply(KernelOp::BitXor, digits, graph.integer(one->value)));
  return graph.apply(KernelOp::Subtract, graph.known(from_one, Known::OneToTwo), one);
}

}  // namespace

Scalars Lowering::draw(const Expr& expr) {
  const size_t input_count = expr.op == Op::Uniform ? 2 : 1;
  std::vector<Scalars> inputs;
  inputs.reserve(input_count);
  for (size_t at = 0; at < input_count; ++at) inputs.push_back(lower(expr[at]));
  const auto whole = [&](size_t at) {
    return graph_.apply(KernelOp::ToInt, lower(expr[at]).only());
  };
  Term counter = graph_.integer(expr.index);
  for (size_t at = input_count + 1; at < expr.operands.size(); ++at)
    counter = split_mix(graph_, counter, whole(at));

  const std::vector<Term>& x = inputs[0].parts;
  const Term trial = exploring_ ? nullptr : whole(input_count);
  const auto drawn = [&] { return fraction(graph_, trial, counter); };
  Term value = nullptr;
  if (expr.op == Op::Chance) {
    value = exploring_ ? fork(Routine::ForkChance, Kind::Bool, counter, x)
                       : graph_.apply(KernelOp::Less, drawn(), x[0]);
  } else if (expr.op == Op::Pick) {
    value = exploring_ ? fork(Routine::ForkPick, Kind::Float, counter, x)
                       : graph_.call(Routine::PickPosition, Kind::Float, {x[0], x[1], drawn()});
  } else if (expr.op == Op::Roll) {
    const Term total = exploring_ ? fork(Routine::ForkRoll, Kind::Float, counter, {x[0], x[1]})
                                  : rolled(x[0], x[1], trial, counter);
    const Ratio size = expr[0].type.size;
    value = math_.to_base(math_.add(total, x[2]), size.numerator, size.denominator);
  } else {
    value = math_.add(
        x[0], math_.multiply(graph_.apply(KernelOp::Subtract, inputs[1].only(), x[0]), drawn()));
  }
  return scalars_.spread(scalars_.of(expr.type, {value}), inputs, false);
}

Term Lowering::item_number(int first_level) {
  Term turns = first_level < depth_ ? graph_.variable(first_level) : graph_.integer(0);
  // A number is held in a float, so only the top bits of a mix are kept.
  for (int level = first_level + 1; level < depth_; ++level) {
    turns = graph_.apply(KernelOp::ShiftRight, split_mix(graph_, turns, graph_.variable(level)),
                         graph_.integer(13));
  }
  return graph_.apply(KernelOp::ToFloat, turns);
}

Term Lowering::rolled(Term count, Term sides, Term trial, Term counter) {
  constexpr double kUnrolledDice = 4;
  const Term die = fraction(graph_, trial, split_mix(graph_, counter, graph_.variable(depth_)));
  const Term face =
      math_.add(graph_.apply(KernelOp::Floor, math_.multiply(die, sides)), graph_.number(1));
  const Step dice{.level = depth_,
                  .count = graph_.apply(KernelOp::ToInt, count),
                  .unrolled = count->is(Form::Constant) && count->number() <= kUnrolledDice};
  return fold_over(graph_, {.steps = {dice}}, kernel::Fold::Sum, face);
}

Term Lowering::fork(Routine routine, Kind kind, Term place, const std::vector<Term>& inputs) {
  std::vector<Term> operands{graph_.variable(0), graph_.variable(1), place};
  operands.insert(operands.end(), inputs.begin(), inputs.end());
  // To fork at a draw that is not needed would give the same answer, from more paths.
  used_guards_ = true;
  return graph_.call(routine, kind, std::move(operands), guard_for(graph_, guards_, ~uint64_t{0}));
}

}  // namespace tare::plan
