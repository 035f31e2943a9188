// Lowers the operations on text.
#include "compiler/lower/text.h"

#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using kernel::Routine;

Term shown(Lowering& context, const Scalars& value, const Type& type, Op op) {
  Graph& graph = context.graph;
  if (type.is(TypeKind::Dice)) return graph.call(Routine::ShowDice, Kind::Int, value.parts);
  const Term amount =
      context.math.to_base(value.only(), type.size.denominator, type.size.numerator);
  if (op == Op::ExactText) return graph.call(Routine::ExactNumber, Kind::Int, {amount});
  return graph.call(Routine::ShowNumber, Kind::Int,
                    {amount, graph.integer(type.decimals.value_or(-1)),
                     graph.integer(type.flavor == Flavor::Percent ? 1 : 0)});
}

}  // namespace

Scalars lower_text(Lowering& context, const Expr& expr) {
  const std::vector<Scalars> operands = context.lower_operands(expr);
  const auto call = [&](Routine routine) {
    const Term several =
        context.graph.call_several(routine, part_kinds(expr.type), parts_of(operands));
    std::vector<Term> parts(several->results.size());
    for (Word part = 0; part < std::ssize(parts); ++part)
      parts[part] = context.graph.result(several, part);
    return parts;
  };
  const auto parts = [&]() -> std::vector<Term> {
    switch (static_cast<TextOp>(expr.op)) {
      case TextOp::Show:
      case TextOp::ExactText:
        return {shown(context, operands[0], expr[0].type, expr.op)};
      case TextOp::Concatenate:
        return call(Routine::Concatenate);
      case TextOp::Join:
        return call(Routine::Join);
      case TextOp::Contains:
        return call(Routine::Contains);
      case TextOp::StartsWith:
        return call(Routine::StartsWith);
      case TextOp::EndsWith:
        return call(Routine::EndsWith);
      case TextOp::Lower:
        return call(Routine::Lower);
      case TextOp::Upper:
        return call(Routine::Upper);
      case TextOp::Trim:
        return call(Routine::Trim);
      case TextOp::TextLength:
        return call(Routine::TextLength);
      case TextOp::Split:
        return call(Routine::Split);
      case TextOp::Numbers:
        return call(Routine::Numbers);
    }
    unexpected(expr.op);
  };
  return context.scalars.spread(context.scalars.of(expr.type, parts()), operands, false);
}

}  // namespace tare::plan
