// Lowers the operations on dice.
#include "compiler/lower/dice.h"

#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/lower/numbers.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

}  // namespace

Term is_compound(Graph& graph, Term sides) {
  return sides->bounds.low >= 0 ? graph.boolean(false)
                                : graph.apply(KernelOp::Less, sides, graph.number(0));
}

Scalars lower_dice(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> operands = context.lower_operands(expr);
  const std::vector<Term> x = parts_of(operands);
  const Ratio size = (expr.type.is(TypeKind::Dice) ? expr.type : expr[0].type).size;
  const auto in_base = [&](Term amount) {
    return math.to_base(amount, size.numerator, size.denominator);
  };
  const auto in_dice = [&](Term amount) {
    return math.to_base(amount, size.denominator, size.numerator);
  };
  const auto whole_up_to = [&](Term term, int64_t most) {
    return graph.both(
        math.is_whole(term),
        graph.both(math.less_or_equal(graph.number(0), term),
                   math.less_or_equal(term, graph.number(static_cast<double>(most)))));
  };
  const Term one = graph.number(1);
  Scalars result = scalars.of(expr.type, {});
  Term invalid = graph.boolean(false);
  // Field `index` of a `DiceSummary`.
  const auto summarised = [&](Word index, Term if_plain) {
    const Term compound = is_compound(graph, x[1]);
    if (compound->is_false()) return if_plain;
    const Term summary = graph.call_several(Routine::DiceSummary, std::vector(4, Kind::Float),
                                            {x[0], x[1]}, compound);
    return graph.select(compound, graph.result(summary, index), if_plain);
  };
  const auto make_by = [&](Routine routine, std::vector<Term> inputs, Term bonus) {
    const Term made = graph.call_several(routine, {Kind::Float, Kind::Float}, std::move(inputs));
    invalid = math.is_nan(graph.result(made, 0));
    result.parts = {graph.select(invalid, graph.number(0), graph.result(made, 0)),
                    graph.result(made, 1), bonus};
    invalid = graph.either(invalid, math.is_nan(bonus));
  };
  const auto has_bonus = [&] {
    return graph.negation(graph.apply(KernelOp::Equal, x[2], graph.number(0)));
  };
  if (family_of(expr.op) == Family::Arithmetic && expr[1].type.is(TypeKind::Dice)) {
    make_by(Routine::AddDice,
            {x[0], x[1], x[3], x[4], graph.integer(expr.op == Op::Subtract ? 1 : 0)},
            number_operation(context, expr.op, {x[2], x[5]}));
  } else if (family_of(expr.op) == Family::Arithmetic) {
    result.parts = {x[0], x[1], number_operation(context, expr.op, {x[2], in_dice(x[3])})};
    invalid = math.is_nan(result.parts[2]);
  }
  switch (static_cast<DiceOp>(expr.op)) {
    case DiceOp::MakeDice: {
      const Term has_sides = graph.either(math.less_or_equal(one, x[1]), math.less(x[0], one));
      invalid =
          graph.negation(graph.both(has_sides, graph.both(whole_up_to(x[0], limits::kDiceCount),
                                                          whole_up_to(x[1], limits::kDiceSides))));
      const auto valid = [&](Term term) {
        return graph.select(invalid, graph.number(0), graph.apply(KernelOp::RoundEven, term));
      };
      result.parts = {valid(x[0]), valid(x[1]), in_dice(x[2])};
      break;
    }
    case DiceOp::DiceMean:
      result.parts = {in_base(math.add(
          summarised(0, math.divide(math.multiply(x[0], math.add(x[1], one)), graph.number(2))),
          x[2]))};
      break;
    case DiceOp::DiceMin:
      result.parts = {in_base(math.add(summarised(2, x[0]), x[2]))};
      break;
    case DiceOp::DiceMax:
      result.parts = {in_base(math.add(summarised(3, math.multiply(x[0], x[1])), x[2]))};
      break;
    case DiceOp::DiceVariance: {
      const Term per_die = graph.apply(KernelOp::Subtract, math.multiply(x[1], x[1]), one);
      result.parts = {in_base(
          in_base(summarised(1, math.divide(math.multiply(x[0], per_die), graph.number(12)))))};
      break;
    }
    case DiceOp::DicePercentile:
      result.parts = {in_base(
          math.add(graph.call(Routine::DicePercentile, Kind::Float, {x[0], x[1], x[3]}), x[2]))};
      break;
    case DiceOp::DicePart:
      result.parts = {expr.index == 2 ? in_base(x[2]) : x[static_cast<size_t>(expr.index)]};
      if (expr.index != 2) invalid = is_compound(graph, x[1]);
      break;
    case DiceOp::Successes:
      make_by(Routine::Successes, {x[0], x[1], x[3]}, graph.number(0));
      invalid = graph.either(invalid, has_bonus());
      break;
    case DiceOp::AtLeast:
      result.parts = {graph.call(Routine::AtLeast, Kind::Float,
                                 {x[0], x[1], math.subtract(in_dice(x[3]), x[2])})};
  }
  return scalars.found(scalars.spread(std::move(result), operands, false), invalid, false);
}

}  // namespace tare::plan
