// Lowers `combinations` and `choose`.
#include "compiler/lower/combinations.h"

#include <algorithm>
#include <cmath>

#include "compiler/lower/items.h"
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

bool add_nested_choices(Lowering& context, Items& items, const Expr& combinations) {
  // The first items are found from an index, so that there are enough choices to fill the lanes.
  constexpr Word kInnerLoops = 3;
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> operands = context.lower_operands(combinations);
  const Term source = operands[0].parts[0];
  const Term length = operands[0].parts[1];
  const double wanted = operands[1].only()->is(Form::Constant) ? operands[1].only()->number() : 0;
  if (wanted < 2 || wanted > kMostNestedChoices || wanted != std::floor(wanted) ||
      !length->is_closed() || operands[0].margin.is_set() ||
      context.site.depth + kInnerLoops >= limits::kLoopDepth)
    return false;
  const auto chosen = static_cast<Word>(wanted);
  const Word leading = std::max<Word>(chosen - kInnerLoops, 1);

  Scalars starts = combination_count(context, combinations);
  const Term ways = graph.call(
      kernel::Routine::Choose, Kind::Float,
      {graph.apply(kernel::Op::ToFloat, length), graph.number(static_cast<double>(leading))});
  starts.parts = {
      graph.select(scalars.usable(starts), graph.apply(kernel::Op::ToInt, ways), graph.integer(0))};
  add_loop(context, items, starts, {.unbounded = true});
  std::vector<Term> positions{graph.variable(context.site.depth - 1)};
  if (leading > 1) {
    const Term found =
        graph.call_several(kernel::Routine::Combination, {Kind::Int, Kind::Int},
                           {graph.tabulate(length, {graph.variable(0)}).front(), length,
                            graph.integer(1), graph.integer(leading), positions[0]});
    positions.clear();
    for (Word at = 0; at < leading; ++at)
      positions.push_back(graph.load(Kind::Int, graph.result(found, 0), graph.integer(at)));
  }
  const Term one = graph.integer(1);
  const Term last = graph.apply(kernel::Op::IntSubtract, length, one);
  while (std::ssize(positions) < chosen) {
    const Term turn = graph.variable(context.site.depth);
    add_loop(context, items, scalars.of({}, {length}),
             {.forwards = graph.apply(kernel::Op::IntAdd,
                                      graph.apply(kernel::Op::IntAdd, positions.back(), one), turn),
              .backwards = graph.apply(kernel::Op::IntSubtract, last, turn)});
    items.nest.steps.back().count = graph.apply(kernel::Op::IntSubtract, last, positions.back());
    positions.push_back(turn);
  }

  const Type& type = combinations[0].type.item();
  std::vector<Term> words;
  for (const Term position : positions) {
    for (const Term word : scalars.words(scalars.load_item(type, source, position), type))
      words.push_back(scalars.widened(word));
  }
  items.item = scalars.of(
      combinations.type.item(),
      {graph.call(kernel::Routine::MakeList, Kind::Int, std::move(words)), graph.integer(chosen)});
  return true;
}

Scalars lower_choose(Lowering& context, const Expr& expr) {
  const std::vector<Scalars> operands = context.lower_operands(expr);
  const Term ways = context.graph.call(kernel::Routine::Choose, Kind::Float, parts_of(operands));
  return context.scalars.spread(context.scalars.of(expr.type, {ways}), operands, true);
}

}  // namespace tare::plan
