// Follows the margin of a sampled value through the formulas that use it. Margins add up, since
// rows and columns share their luck. None of these terms is computed unless a check asks.
#include <algorithm>

#include "compiler/plan/flattener.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;

// 95% of a normal distribution lies within this many standard deviations of its mean.
constexpr double kStandardErrors = 1.959963984540054;

}  // namespace

// The items that a further `for` makes of one trial share its luck, so they count as one.
Term Flattener::trials_among(const Items& items) {
  const std::vector<Step>& steps = items.nest.steps;
  const auto further =
      std::find_if(std::ranges::find_if(steps, &Step::sampled), steps.end(),
                   [](const Step& step) { return step.is_loop() && !step.sampled; });
  if (further == steps.end()) return count_of(items);
  Nest trials = items.nest;
  trials.steps = {steps.begin(), further};
  Nest of_one_trial{.guards = trials.guards, .steps = {further, steps.end()}};
  for (const Step& step : trials.steps) {
    if (!step.is_loop()) of_one_trial.guards.push_back(step.holds);
  }
  const Term one = graph_.number(1);
  return fold_over(
      graph_, trials, Fold::Sum,
      graph_.apply(KernelOp::Min, one, fold_over(graph_, of_one_trial, Fold::Sum, one)));
}

Term Flattener::margin_of_mean(const Items& items, Term value) {
  const Term count = count_of(items);
  const auto mean_of = [&](Term term) {
    return math_.divide(fold_over(graph_, items.nest, Fold::Sum, term), count);
  };
  const Term mean = mean_of(value);
  const Term deviation = math_.subtract(value, mean);
  // For a share the variance follows from the mean, which saves running the trials twice.
  const bool is_share = value->facts.whole && value->facts.low >= 0 && value->facts.high <= 1;
  const Term variance = is_share ? math_.multiply(mean, math_.subtract(graph_.number(1), mean))
                                 : mean_of(math_.multiply(deviation, deviation));
  return math_.multiply(graph_.number(kStandardErrors),
                        graph_.apply(KernelOp::Sqrt, math_.divide(variance, trials_among(items))));
}

Term Flattener::margin_of_operation(Op op, const std::vector<Flat>& operands, Term result) {
  Term total = nullptr;
  for (size_t moved = 0; moved < operands.size(); ++moved) {
    if (operands[moved].margin == nullptr) continue;
    const auto change = [&](KernelOp direction) {
      std::vector<Term> x;
      x.reserve(operands.size());
      for (const Flat& operand : operands) x.push_back(operand.only());
      x[moved] = graph_.apply(direction, x[moved], operands[moved].margin);
      return math_.abs(graph_.apply(KernelOp::Subtract, number_operation(op, x), result));
    };
    const Term most =
        graph_.apply(KernelOp::Max, change(KernelOp::Subtract), change(KernelOp::Add));
    total = total == nullptr ? most : math_.add(total, most);
  }
  return total;
}

// Whether any item passes the filters is in doubt if none passes clearly, and one is too close.
Term Flattener::closeness_of_finding(const Nest& nest) {
  const auto finds = [&](const Nest& narrowed) {
    return graph_.apply(KernelOp::Less, graph_.number(0),
                        fold_over(graph_, narrowed, Fold::Sum, graph_.number(1)));
  };
  Nest clear = nest;
  Term doubted = nullptr;
  for (size_t at = 0; at < nest.steps.size(); ++at) {
    const Step& step = nest.steps[at];
    if (step.too_close == nullptr) continue;
    clear.steps[at].holds = graph_.unless(step.holds, step.too_close);
    // The later steps are worked out only where this one holds, so they cannot be asked.
    Nest close = nest;
    close.steps.resize(at + 1);
    close.steps[at].holds = step.too_close;
    doubted = doubted == nullptr ? finds(close) : graph_.either(doubted, finds(close));
  }
  return doubted == nullptr ? nullptr : graph_.unless(doubted, finds(clear));
}

Term Flattener::closeness(const Expr& comparison, const std::vector<Flat>& operands) {
  if (!comparison[0].type.is(TypeKind::Number) ||
      std::ranges::all_of(operands,
                          [](const Flat& operand) { return operand.margin == nullptr; })) {
    return nullptr;
  }
  const auto are_close = [&](Term distance, size_t first, size_t second) {
    return graph_.apply(KernelOp::Less, math_.abs(distance),
                        math_.add(flats_.margin(operands[first]), flats_.margin(operands[second])));
  };
  const auto gap_to = [&](size_t other) {
    return graph_.apply(KernelOp::Subtract, operands[0].only(), operands[other].only());
  };
  if (comparison.op == Op::Between)
    return graph_.either(are_close(gap_to(1), 0, 1), are_close(gap_to(2), 0, 2));
  if (comparison.op != Op::Within) return are_close(gap_to(1), 0, 1);
  return are_close(
      graph_.apply(KernelOp::Subtract, math_.abs(gap_to(2)), allowance(comparison, operands)), 0,
      2);
}

}  // namespace tare::plan
