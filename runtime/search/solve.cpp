// Runs one thorough search along the knob.
#include "runtime/search/solve.h"

#include <fmt/format.h>

#include "compiler/model/build.h"
#include "compiler/model/value_text.h"
#include "runtime/search/line_search.h"

namespace tare::search {
namespace {

constexpr Effort kThorough{.single_steps = 1000, .stride = 1.05, .trials = 8000};

Reading try_value(Evaluator& evaluator, const Dial& dial, double value, const ExprPtr& gauge) {
  try {
    turn(evaluator, dial, value);
    return read_gauge(evaluator, gauge).front();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return kUnreadable;
  }
}

void describe_miss(Evaluator& evaluator, const ExprPtr& condition, Solution& solution) {
  // A fault at even the best value is the real trouble, so it is reported.
  evaluator.words_of(condition, "the condition");
  const Expr& test = unnamed(evaluator.model(), condition);
  if (test.op < Op::Equal || test.op > Op::Within) return;
  const auto shown = [&](const ExprPtr& side) {
    return show_value(evaluator.value_of(side, "the condition"), side->type.format());
  };
  solution.left = shown(test.operands.front());
  solution.right = shown(test.operands.back());
  if (test.op == Op::Between)
    solution.right = fmt::format("{} to {}", shown(test.operands[1]), solution.right);
}

}  // namespace

Solution solve(Evaluation& evaluation, std::string_view condition, std::string_view knob) {
  const std::shared_ptr<const Formula> formula = evaluation.compile(condition);
  const ExprPtr& goal = formula->expr;
  if (!goal->type.is(TypeKind::Bool)) {
    throw Error(error(fmt::format("`{}` is {}, but `solve` needs something that is true or false",
                                  condition, goal->type.description()))
                    .suggest(fmt::format("say what it should be, as in `{} == ...`", condition)));
  }
  Solution solution;
  evaluation.work([&](Evaluator& evaluator) {
    evaluator.hold_fits();
    const Dial dial = dial_named(evaluator, knob);
    const ExprPtr fails = build::negation(build::fallback(goal, build::boolean(false)));
    const ExprPtr distance = gauge(evaluator.model(), {}, goal, fails);
    // Bad data is an error, not a value that fails.
    read_gauge(evaluator, distance);
    LineSearch line(dial, dial.today, 0, kThorough);
    while (const auto value = line.next())
      line.record(*value, try_value(evaluator, dial, *value, distance));
    turn(evaluator, dial, line.best());
    solution = {line.found(), {dial, line.best()}};
    if (!solution.found) describe_miss(evaluator, goal, solution);
  });
  return solution;
}

}  // namespace tare::search
