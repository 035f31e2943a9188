// The 95% confidence intervals of what is worked out from trials. They are score intervals with a
// continuity correction, Wilson's for a share, so they hold for rare events too.
#include <algorithm>

#include "compiler/lower/lowering.h"
#include "compiler/lower/sampled_terms.h"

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

}  // namespace

// The items that a further `for` makes of one trial share its luck, so they count as one.
Term Lowering::trials_among(const Items& items) {
  const std::vector<Step>& steps = items.nest.steps;
  const auto further =
      std::find_if(std::ranges::find_if(steps, &Step::sampled), steps.end(),
                   [](const Step& step) { return step.is_loop() && !step.sampled; });
  if (further == steps.end()) return count_of(items);
  const auto [trials, of_one_trial] = split_nest(items.nest, further);
  const Term one = graph_.number(1);
  return fold_over(
      graph_, trials, Fold::Sum,
      graph_.apply(KernelOp::Min, one, fold_over(graph_, of_one_trial, Fold::Sum, one)));
}

Ends Lowering::sampled_share(Term share, Term trials) {
  const Term zero = graph_.number(0);
  const Term one = graph_.number(1);
  const Term half = math_.divide(graph_.number(0.5), trials);
  const Term pull = math_.multiply(graph_.number(kErrorsSquared), half);
  // Written so that no success gives exactly 0.
  const auto lowest = [&](Term seen) {
    const Term p = graph_.apply(KernelOp::Max, graph_.apply(KernelOp::Subtract, seen, half), zero);
    const Term spread = math_.multiply(math_.add(p, p), graph_.apply(KernelOp::Subtract, one, p));
    const Term root = graph_.apply(KernelOp::Sqrt, math_.multiply(pull, math_.add(pull, spread)));
    return math_.divide(math_.multiply(p, p), math_.add(math_.add(p, pull), root));
  };
  return {lowest(share), graph_.apply(KernelOp::Subtract, one,
                                      lowest(graph_.apply(KernelOp::Subtract, one, share)))};
}

// None if every trial must give the same.
std::optional<Ends> Lowering::sampled_mean(const Items& items, Term value) {
  const uint64_t trial_levels = levels_of(items.nest, true);
  const uint64_t levels = levels_of(items.nest, false);
  const auto is_lucky = [&](Term term) { return depends_on_draws(term, trial_levels); };
  // DrawSites also decides which items of a further `for` there are.
  const bool picks_by_luck = (value->free & levels & ~trial_levels) != 0 &&
                             std::ranges::any_of(items.nest.steps, [&](const Step& step) {
                               return is_lucky(step.is_loop() ? step.count : step.holds);
                             });
  if (!is_lucky(value) && !picks_by_luck) return {};

  const Term trials = trials_among(items);
  const Term mean = mean_of(items, value);
  const Ends reach = reach_of(graph_, value, levels);
  // For a share the variance follows from the mean, which saves running the trials again.
  if (reach.low == graph_.number(0) && reach.high == graph_.number(1) && value->bounds.whole)
    return sampled_share(mean, trials);

  const auto minus = [&](Term a, Term b) { return graph_.apply(KernelOp::Subtract, a, b); };
  const auto per_trial = [&](double factor, Term term) {
    return math_.divide(math_.multiply(graph_.number(factor), term), trials);
  };
  const Term deviation = minus(value, mean);
  const Term square = math_.multiply(deviation, deviation);
  const Term variance = mean_of(items, square);
  constexpr double kRounding = 1e-10;
  const Term all_agree = graph_.apply(KernelOp::LessEqual, graph_.apply(KernelOp::Sqrt, variance),
                                      math_.multiply(graph_.number(kRounding), math_.abs(mean)));
  // How fast the variance grows with the mean. For a rare prize, it is the size of the prize.
  const Term skew =
      graph_.select(all_agree, graph_.number(0),
                    math_.divide(mean_of(items, math_.multiply(square, deviation)), variance));
  const Term shift = per_trial(kErrorsSquared / 2, skew);
  const Term width = math_.add(
      graph_.apply(KernelOp::Sqrt,
                   math_.add(math_.multiply(shift, shift), per_trial(kErrorsSquared, variance))),
      per_trial(0.5, math_.abs(skew)));
  // An ending that never came up may lie as far out as the formula allows. Where that is endless,
  // the trials' own spread is the only guide, if they have any.
  const Term unseen = sampled_share(graph_.number(0), trials).high;
  const auto end = [&](Term seen, Term limit, KernelOp outwards, KernelOp inwards) {
    const Term with_unseen = math_.add(mean, math_.multiply(unseen, minus(limit, mean)));
    const Term widened = graph_.select(graph_.either(all_agree, math_.is_finite(limit)),
                                       graph_.apply(outwards, seen, with_unseen), seen);
    return graph_.apply(outwards, graph_.apply(inwards, widened, limit), mean);
  };
  const Term centre = math_.add(mean, shift);
  return Ends{end(minus(centre, width), reach.low, KernelOp::Min, KernelOp::Max),
                end(math_.add(centre, width), reach.high, KernelOp::Max, KernelOp::Min)};
}

// A trial that a `where` leaves out adds 0.
std::optional<Ends> Lowering::sampled_sum(const Items& items, Term value) {
  const std::vector<Step>& steps = items.nest.steps;
  const auto sampled = std::ranges::find_if(steps, &Step::sampled);
  if (sampled == steps.end()) return {};
  const auto [outer, of_one_trial] = split_nest(items.nest, sampled + 1);
  const Items trials{.nest = outer, .item = scalars_.of({}, {})};
  const std::optional<Ends> mean =
      sampled_mean(trials, fold_over(graph_, of_one_trial, Fold::Sum, value));
  if (!mean) return {};
  const Term count = count_of(trials);
  return Ends{math_.multiply(mean->low, count), math_.multiply(mean->high, count)};
}

// `result` is the aggregate as the trials gave it.
std::optional<Ends> Lowering::sampled_bounds(const Expr& expr, const Items& items, Term result) {
  switch (expr.op) {
    case Op::Count:
      return sampled_sum(items, graph_.number(1));
    case Op::Sum:
      return sampled_sum(items, items.item.only());
    case Op::Mean:
      return sampled_mean(items, items.item.only());
    case Op::Variance: {
      const Term deviation = math_.subtract(items.item.only(), mean_of(items, items.item.only()));
      std::optional<Ends> bounds = sampled_mean(items, math_.multiply(deviation, deviation));
      if (bounds) bounds->low = graph_.apply(KernelOp::Max, bounds->low, graph_.number(0));
      return bounds;
    }
    case Op::Percentile: {
      if (!depends_on_draws(items.item.only(), levels_of(items.nest, true))) return {};
      const Term fraction = lower(expr[1]).only();
      const Term trials = trials_among(items);
      const Ends ranks = sampled_share(fraction, trials);
      const Ends reach = reach_of(graph_, items.item.only(), levels_of(items.nest, false));
      // So few trials lie beyond it that the true value may be past them all.
      const auto end = [&](Term rank, Term beyond, Term limit) {
        const Term is_past = graph_.apply(KernelOp::Less, math_.multiply(beyond, trials),
                                          graph_.number(kErrorsSquared));
        return graph_.select(is_past, limit, percentile_at(items, items.item.only(), rank));
      };
      const Term above = graph_.apply(KernelOp::Subtract, graph_.number(1), fraction);
      return Ends{graph_.apply(KernelOp::Min, end(ranks.low, fraction, reach.low), result),
                    graph_.apply(KernelOp::Max, end(ranks.high, above, reach.high), result)};
    }
    default:
      return {};
  }
}

// The interval is lopsided near the ends of what is possible, and this is its longer side.
Term Lowering::margin_of_mean(const Items& items, Term value) {
  const std::optional<Ends> bounds = sampled_mean(items, value);
  if (!bounds) return math_.undefined_if(math_.is_nan(count_of(items)), graph_.number(0));
  const Term mean = mean_of(items, value);
  return math_.extreme(KernelOp::Max, math_.subtract(bounds->high, mean),
                       math_.subtract(mean, bounds->low));
}

}  // namespace tare::plan
