// Lowers `combinations` and `choose`.
#include "compiler/lower/combinations.h"

#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {

Scalars combination_count(Lowering& context, const Expr& combinations) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> operands = context.lower_operands(combinations);
  const Term chosen = operands[1].only();
  const Term ways = graph.call(kernel::Routine::Choose, Kind::Float,
                               {graph.apply(kernel::Op::ToFloat, operands[0].parts[1]), chosen});
  const Term fits =
      graph.both(graph.apply(kernel::Op::LessEqual, ways, graph.number(limits::kRows)),
                 context.math.less_or_equal(graph.number(0), chosen));
  const Scalars count =
      scalars.of(combinations.type,
                 {graph.apply(kernel::Op::ToInt, graph.select(fits, ways, graph.number(0)))});
  return scalars.found(scalars.spread(count, operands, false), graph.negation(fits), false);
}

Scalars combination_at(Lowering& context, const Expr& combinations, Term index) {
  Graph& graph = context.graph;
  const std::vector<Scalars> operands = context.lower_operands(combinations);
  const Term stride = graph.integer(std::ssize(word_kinds(combinations[0].type.item())));
  const Term chosen =
      graph.apply(kernel::Op::ToInt, graph.apply(kernel::Op::RoundEven, operands[1].only()));
  const auto among = [&](const std::vector<Term>& list) {
    const Term found = graph.call_several(kernel::Routine::Combination, {Kind::Int, Kind::Int},
                                          {list[0], list[1], stride, chosen, index});
    return std::vector{graph.result(found, 0), graph.result(found, 1)};
  };
  Scalars choice = context.scalars.of(combinations.type.item(), among(operands[0].parts));
  if (const Margin& margin = operands[0].margin; !margin.low.empty())
    choice.margin = {among(margin.low), among(margin.high)};
  return choice;
}

Scalars lower_choose(Lowering& context, const Expr& expr) {
  const std::vector<Scalars> operands = context.lower_operands(expr);
  const Term ways = context.graph.call(kernel::Routine::Choose, Kind::Float, parts_of(operands));
  return context.scalars.spread(context.scalars.of(expr.type, {ways}), operands, true);
}

}  // namespace tare::plan
