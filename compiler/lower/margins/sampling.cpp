// The 95% confidence intervals of what is worked out from trials. They are score intervals with a
// continuity correction, Wilson's for a share, so they hold for rare events too.
#include "compiler/lower/margins/sampling.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/aggregates.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/sampled_terms.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;

// 95% of a normal distribution lies within this many standard deviations of its mean.
constexpr double kStandardErrors = 1.959963984540054;

constexpr double kErrorsSquared = kStandardErrors * kStandardErrors;

uint64_t levels_of(const Nest& nest, bool only_trials) {
  uint64_t levels = 0;
  for (const Step& step : nest.steps) {
    if (step.is_loop() && (step.sampled || !only_trials)) levels |= level_bit(step.level);
  }
  return levels;
}

// The steps up to `end`, and those from there on.
std::pair<Nest, Nest> split_nest(const Nest& nest, std::vector<Step>::const_iterator end) {
  Nest outer = nest;
  outer.steps = {nest.steps.begin(), end};
  Nest inner{.guards = nest.guards, .steps = {end, nest.steps.end()}};
  for (const Step& step : outer.steps) {
    if (!step.is_loop()) inner.guards.push_back(step.holds);
  }
  return {std::move(outer), std::move(inner)};
}

// The items that a further `for` makes of one trial share its draws, so they count as one.
Term trials_among(Lowering& context, const Items& items) {
  Graph& graph = context.graph;
  const std::vector<Step>& steps = items.nest.steps;
  const auto further =
      std::find_if(std::ranges::find_if(steps, &Step::sampled), steps.end(),
                   [](const Step& step) { return step.is_loop() && !step.sampled; });
  if (further == steps.end()) return count_of(context, items);
  const auto [trials, of_one_trial] = split_nest(items.nest, further);
  const Term one = graph.number(1);
  return fold_over(graph, trials, Fold::Sum,
                   graph.apply(KernelOp::Min, one, fold_over(graph, of_one_trial, Fold::Sum, one)));
}

Ends sampled_share(Lowering& context, Term share, Term trials) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const Term zero = graph.number(0);
  const Term one = graph.number(1);
  const Term half = math.divide(graph.number(0.5), trials);
  const Term pull = math.multiply(graph.number(kErrorsSquared), half);
  // Written so that no success gives exactly 0.
  const auto lowest = [&](Term seen) {
    const Term p = graph.apply(KernelOp::Max, graph.apply(KernelOp::Subtract, seen, half), zero);
    const Term spread = math.multiply(math.add(p, p), graph.apply(KernelOp::Subtract, one, p));
    const Term root = graph.apply(KernelOp::Sqrt, math.multiply(pull, math.add(pull, spread)));
    return math.divide(math.multiply(p, p), math.add(math.add(p, pull), root));
  };
  return {lowest(share), graph.apply(KernelOp::Subtract, one,
                                     lowest(graph.apply(KernelOp::Subtract, one, share)))};
}

// None if every trial must give the same.
std::optional<Ends> sampled_mean(Lowering& context, const Items& items, Term value) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const uint64_t trial_levels = levels_of(items.nest, true);
  const uint64_t levels = levels_of(items.nest, false);
  const auto is_random = [&](Term term) { return depends_on_draws(term, trial_levels); };
  // DrawSites also decides which items of a further `for` there are.
  const bool picks_at_random = (value->free & levels & ~trial_levels) != 0 &&
                               std::ranges::any_of(items.nest.steps, [&](const Step& step) {
                                 return is_random(step.is_loop() ? step.count : step.holds);
                               });
  if (!is_random(value) && !picks_at_random) return {};

  const Term trials = trials_among(context, items);
  const Term mean = mean_of(context, items, value);
  const Ends reach = reach_of(graph, value, levels);
  // For a share the variance follows from the mean, which saves running the trials again.
  if (reach.low == graph.number(0) && reach.high == graph.number(1) && value->bounds.whole)
    return sampled_share(context, mean, trials);

  const auto minus = [&](Term a, Term b) { return graph.apply(KernelOp::Subtract, a, b); };
  const auto per_trial = [&](double factor, Term term) {
    return math.divide(math.multiply(graph.number(factor), term), trials);
  };
  const Term deviation = minus(value, mean);
  const Term square = math.multiply(deviation, deviation);
  const Term variance = mean_of(context, items, square);
  constexpr double kRounding = 1e-10;
  const Term all_agree = graph.apply(KernelOp::LessEqual, graph.apply(KernelOp::Sqrt, variance),
                                     math.multiply(graph.number(kRounding), math.abs(mean)));
  // How fast the variance grows with the mean. For a rare prize, it is the size of the prize.
  const Term skew = graph.select(
      all_agree, graph.number(0),
      math.divide(mean_of(context, items, math.multiply(square, deviation)), variance));
  const Term shift = per_trial(kErrorsSquared / 2, skew);
  const Term width = math.add(
      graph.apply(KernelOp::Sqrt,
                  math.add(math.multiply(shift, shift), per_trial(kErrorsSquared, variance))),
      per_trial(0.5, math.abs(skew)));
  // An ending that never came up may lie as far out as the formula allows. Where that is endless,
  // the trials' own spread is the only guide, if they have any.
  const Term unseen = sampled_share(context, graph.number(0), trials).high;
  const auto end = [&](Term seen, Term limit, KernelOp outwards, KernelOp inwards) {
    const Term with_unseen = math.add(mean, math.multiply(unseen, minus(limit, mean)));
    const Term widened = graph.select(graph.either(all_agree, math.is_finite(limit)),
                                      graph.apply(outwards, seen, with_unseen), seen);
    return graph.apply(outwards, graph.apply(inwards, widened, limit), mean);
  };
  const Term centre = math.add(mean, shift);
  return Ends{end(minus(centre, width), reach.low, KernelOp::Min, KernelOp::Max),
              end(math.add(centre, width), reach.high, KernelOp::Max, KernelOp::Min)};
}

// A trial that a `where` leaves out adds 0.
std::optional<Ends> sampled_sum(Lowering& context, const Items& items, Term value) {
  const std::vector<Step>& steps = items.nest.steps;
  const auto sampled = std::ranges::find_if(steps, &Step::sampled);
  if (sampled == steps.end()) return {};
  const auto [outer, of_one_trial] = split_nest(items.nest, sampled + 1);
  const Items trials{.nest = outer, .item = context.scalars.of({}, {})};
  const std::optional<Ends> mean =
      sampled_mean(context, trials, fold_over(context.graph, of_one_trial, Fold::Sum, value));
  if (!mean) return {};
  const Term count = count_of(context, trials);
  return Ends{context.math.multiply(mean->low, count), context.math.multiply(mean->high, count)};
}

}  // namespace

std::optional<Ends> sampled_bounds(Lowering& context, const Expr& expr, const Items& items,
                                   Term result) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  switch (static_cast<AggregateOp>(expr.op)) {
    case AggregateOp::Count:
      return sampled_sum(context, items, graph.number(1));
    case AggregateOp::Sum:
      return sampled_sum(context, items, items.item.only());
    case AggregateOp::Mean:
      return sampled_mean(context, items, items.item.only());
    case AggregateOp::Variance: {
      const Term deviation =
          math.subtract(items.item.only(), mean_of(context, items, items.item.only()));
      std::optional<Ends> bounds =
          sampled_mean(context, items, math.multiply(deviation, deviation));
      if (bounds) bounds->low = graph.apply(KernelOp::Max, bounds->low, graph.number(0));
      return bounds;
    }
    case AggregateOp::Percentile: {
      if (!depends_on_draws(items.item.only(), levels_of(items.nest, true))) return {};
      const Term fraction = context.lower(expr[1]).only();
      const Term trials = trials_among(context, items);
      const Ends ranks = sampled_share(context, fraction, trials);
      const Ends reach = reach_of(graph, items.item.only(), levels_of(items.nest, false));
      // So few trials lie beyond it that the true value may be past them all.
      const auto end = [&](Term rank, Term beyond, Term limit) {
        const Term is_past = graph.apply(KernelOp::Less, math.multiply(beyond, trials),
                                         graph.number(kErrorsSquared));
        return graph.select(is_past, limit, percentile_at(context, items, items.item.only(), rank));
      };
      const Term above = graph.apply(KernelOp::Subtract, graph.number(1), fraction);
      return Ends{graph.apply(KernelOp::Min, end(ranks.low, fraction, reach.low), result),
                  graph.apply(KernelOp::Max, end(ranks.high, above, reach.high), result)};
    }
    case AggregateOp::Product:
    case AggregateOp::Least:
    case AggregateOp::Greatest:
    case AggregateOp::Margin:
    case AggregateOp::Any:
    case AggregateOp::All:
    case AggregateOp::Sort:
    case AggregateOp::Distinct:

      return {};
  }
  unexpected(expr.op);
}

Term margin_of_mean(Lowering& context, const Items& items, Term value) {
  Arithmetic& math = context.math;
  const std::optional<Ends> bounds = sampled_mean(context, items, value);
  if (!bounds)
    return math.undefined_if(math.is_nan(count_of(context, items)), context.graph.number(0));
  const Term mean = mean_of(context, items, value);
  return math.extreme(KernelOp::Max, math.subtract(bounds->high, mean),
                      math.subtract(mean, bounds->low));
}

}  // namespace tare::plan
