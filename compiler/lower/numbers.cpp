// Lowers the operators and functions of single numbers.
#include "compiler/lower/numbers.h"

#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"
#include "compiler/lower/overflow.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

}  // namespace

std::vector<Unbounded> unbounded_operands(Lowering& context, const Expr& expr,
                                          std::vector<Scalars>& operands) {
  std::vector<Unbounded> numbers;
  for (size_t at = 0; at < operands.size(); ++at) {
    const Expr* source = &expr[at];
    while (source->op == Op::Named || source->op == Op::Convert) source = &(*source)[0];
    const bool passes_on = family_of(source->op) == Family::Arithmetic && operands[at].unbounded;
    numbers.push_back(passes_on ? *operands[at].unbounded
                                : Overflow(context.graph).held(operands[at].only()));
    operands[at].parts = {numbers.back().value};
  }
  return numbers;
}

Scalars lower_arithmetic(Lowering& context, const Expr& expr) {
  std::vector<Scalars> operands = context.lower_operands(expr);
  Overflow overflow(context.graph);
  const Unbounded number = overflow.apply(
      expr.op, unbounded_operands(context, expr, operands),
      [&](const std::vector<Term>& x) { return number_operation(context, expr.op, x); });
  Scalars result = context.scalars.of(expr.type, {overflow.checked(number)});
  if (!number.overflowed->is_false()) result.unbounded = std::make_shared<const Unbounded>(number);
  result.margin = margin_of_operation(context, expr.op, operands, result.only());
  return context.scalars.spread(std::move(result), operands, true);
}

Term number_operation(Lowering& context, Op op, const std::vector<Term>& x) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const auto in_steps = [&](const auto& round) {
    const Term step = x.size() > 1 ? math.abs(x[1]) : graph.number(1);
    return math.multiply(round(math.divide(x[0], step)), step);
  };
  switch (static_cast<ArithmeticOp>(op)) {
    case ArithmeticOp::Add:
      return math.sum(x[0], x[1]);
    case ArithmeticOp::Subtract:
      return math.subtract(x[0], x[1]);
    case ArithmeticOp::Multiply:
      return math.multiply(x[0], x[1]);
    case ArithmeticOp::Divide:
      return math.divide(x[0], x[1]);
    case ArithmeticOp::Power:
      return math.power(x[0], x[1]);
    case ArithmeticOp::Negate:
      return graph.apply(KernelOp::Negate, x[0]);
    case ArithmeticOp::Abs:
      return math.abs(x[0]);
    case ArithmeticOp::Sign:
      return math.sign(x[0]);
    case ArithmeticOp::Min:
      return math.extreme(KernelOp::Min, x[0], x[1]);
    case ArithmeticOp::Max:
      return math.extreme(KernelOp::Max, x[0], x[1]);
    case ArithmeticOp::Clamp:
      return math.undefined_if(
          math.less(x[2], x[1]),
          math.extreme(KernelOp::Min, math.extreme(KernelOp::Max, x[0], x[1]), x[2]));
    case ArithmeticOp::Mod:
      return math.modulo(x[0], x[1]);
    case ArithmeticOp::Sqrt:
      return graph.apply(KernelOp::Sqrt, x[0]);
    case ArithmeticOp::Float32:
      return graph.apply(KernelOp::Float32, x[0]);
    case ArithmeticOp::Exp:
      return graph.apply(KernelOp::Exp, x[0]);
    case ArithmeticOp::Log:
      return math.logarithm(KernelOp::Log, x[0]);
    case ArithmeticOp::Log2:
      return math.logarithm(KernelOp::Log2, x[0]);
    case ArithmeticOp::Log10:
      return math.logarithm(KernelOp::Log10, x[0]);
    case ArithmeticOp::Atan2:
      return graph.call(Routine::Atan2, Kind::Float,
                        {math.unsigned_zero(x[0]), math.unsigned_zero(x[1])});
    case ArithmeticOp::Sin:
      return math.wave(Routine::Sin, x[0]);
    case ArithmeticOp::Cos:
      return math.wave(Routine::Cos, x[0]);
    case ArithmeticOp::Floor:
      return in_steps([&](Term steps) { return math.snapped(KernelOp::Floor, steps); });
    case ArithmeticOp::Ceil:
      return in_steps([&](Term steps) { return math.snapped(KernelOp::Ceil, steps); });
    case ArithmeticOp::Trunc:
      return in_steps([&](Term steps) { return math.snapped(KernelOp::Trunc, steps); });
    case ArithmeticOp::Round:
      return in_steps([&](Term steps) { return math.round(steps); });
    case ArithmeticOp::RawFloor:
      return in_steps([&](Term steps) { return graph.apply(KernelOp::Floor, steps); });
    case ArithmeticOp::RawCeil:
      return in_steps([&](Term steps) { return graph.apply(KernelOp::Ceil, steps); });
    case ArithmeticOp::RoundEven:
      return in_steps([&](Term steps) { return graph.apply(KernelOp::RoundEven, steps); });
  }
  unexpected(op);
}

}  // namespace tare::plan
