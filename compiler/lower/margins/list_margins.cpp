// Follows margins through lists, whose items may be off and whose `where` may be in doubt.
#include "compiler/lower/margins/list_margins.h"

#include <limits>

#include "compiler/lower/aggregates.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/sampling.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

// As `argmax` does: it keeps the items that equal the least or the greatest.
bool keeps_best(const Expr& list) {
  if (!list.binds_variable()) return false;
  if (list.op == Op::EachOf) return keeps_best(list[3]);
  const Expr& test = list[2].op == Op::And ? list[2][1] : list[2];
  return test.op == Op::Equal && (test[1].op == Op::Least || test[1].op == Op::Greatest);
}

Ends bounds_of_summary(Lowering& context, const Expr& expr, const Items& possible, Term result) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  const Term doubted = possible.doubted != nullptr ? possible.doubted : graph.boolean(false);
  const Ends item = scalars.ends(possible.item);
  const Term zero = graph.number(0);
  const auto fold = [&](Fold kind, Term term) {
    return fold_over(graph, possible.nest, kind, term);
  };
  const auto minus = [&](Term a, Term b) { return graph.apply(KernelOp::Subtract, a, b); };
  // An item in doubt is left out where that moves the result further.
  const auto or_without = [&](Ends with, Term without) {
    const Ends either = scalars.joined(with, {without, without});
    return Ends{graph.select(doubted, either.low, with.low),
                graph.select(doubted, either.high, with.high)};
  };
  const Ends all{fold(Fold::Min, item.low), fold(Fold::Max, item.high)};
  const auto within_all = [&](Term low, Term high) {
    return Ends{graph.select(graph.apply(KernelOp::Less, all.low, low), low, all.low),
                graph.select(graph.apply(KernelOp::Less, high, all.high), high, all.high)};
  };
  switch (static_cast<AggregateOp>(expr.op)) {
    case AggregateOp::Sum: {
      const Ends each = or_without(item, zero);
      return {fold(Fold::Sum, each.low), fold(Fold::Sum, each.high)};
    }
    case AggregateOp::Product: {
      const Ends each = or_without(item, graph.number(1));
      const Term size =
          fold(Fold::Product, graph.apply(KernelOp::Max, math.abs(each.low), math.abs(each.high)));
      return {graph.select(graph.apply(KernelOp::Less, all.low, zero), minus(zero, size),
                           fold(Fold::Product, each.low)),
              size};
    }
    case AggregateOp::Least:
      return within_all(
          all.low, fold(Fold::Min, graph.select(doubted, graph.number(kUnbounded), item.high)));
    case AggregateOp::Greatest:
      return within_all(fold(Fold::Max, graph.select(doubted, graph.number(-kUnbounded), item.low)),
                        all.high);
    case AggregateOp::Mean: {
      if (possible.doubted == nullptr)
        return {mean_of(context, possible, item.low), mean_of(context, possible, item.high)};
      const Term weight = possible.weight != nullptr ? possible.weight : graph.number(1);
      const Term sure = fold(Fold::Sum, graph.select(doubted, zero, weight));
      const Ends pull = or_without({minus(item.low, result), minus(item.high, result)}, zero);
      const auto moved = [&](Term by) {
        return math.add(result, math.divide(fold(Fold::Sum, math.multiply(by, weight)), sure));
      };
      return within_all(moved(pull.low), moved(pull.high));
    }
    case AggregateOp::Percentile: {
      const Ends fraction = scalars.ends(context.lower(expr[1]));
      return {
          percentile_at(context, possible, graph.select(doubted, all.low, item.low), fraction.low),
          percentile_at(context, possible, graph.select(doubted, all.high, item.high),
                        fraction.high)};
    }
    case AggregateOp::Variance: {
      // A standard deviation moves by no more than the root mean square of what its items do.
      const auto squared = [&](Term term) { return math.multiply(term, term); };
      const Term value = possible.item.only();
      const Term off = graph.apply(KernelOp::Max, minus(item.high, value), minus(value, item.low));
      const Term move = graph.apply(KernelOp::Sqrt, mean_of(context, possible, squared(off)));
      const Term deviation = graph.apply(KernelOp::Sqrt, result);
      const Term any = any_item_has(context, possible.nest, doubted);
      return {graph.select(any, zero,
                           squared(graph.apply(KernelOp::Max, minus(deviation, move), zero))),
              graph.select(any, squared(math.divide(minus(all.high, all.low), graph.number(2))),
                           squared(math.add(deviation, move)))};
    }
    case AggregateOp::Count:
    case AggregateOp::Margin:
    case AggregateOp::Any:
    case AggregateOp::All:
    case AggregateOp::Sort:
    case AggregateOp::Distinct:
      break;
  }
  unexpected(expr.op);
}

}  // namespace

Term any_item_has(Lowering& context, const Nest& nest, Term test) {
  Graph& graph = context.graph;
  const Term zero = graph.number(0);
  const Term count = fold_over(graph, nest, Fold::Sum, graph.select(test, graph.number(1), zero));
  return graph.negation(graph.apply(KernelOp::Equal, count, zero));
}

Term doubt_of_members(Lowering& context, const Items& items) {
  Term doubt = items.unsure;
  for (size_t at = 0; at < items.nest.steps.size(); ++at) {
    if (items.nest.steps[at].too_close == nullptr) continue;
    // The later steps are worked out only where this one holds, so they cannot be asked.
    Nest before = items.nest;
    before.steps.resize(at);
    doubt = context.scalars.any_of(doubt,
                                   any_item_has(context, before, items.nest.steps[at].too_close));
  }
  return doubt;
}

Margin margin_of_list(Lowering& context, const Items& items, const Type& item_type, Word limit) {
  ScalarOps& scalars = context.scalars;
  Margin margin{.unsure = doubt_of_members(context, items)};
  Scalars item = items.item;
  if (item.is_number && item.margin.is_set()) item.margin = scalars.between(scalars.ends(item));
  if (item.margin.unsure != nullptr)
    margin.unsure =
        scalars.any_of(margin.unsure, any_item_has(context, items.nest, item.margin.unsure));
  if (item.margin.low.empty()) return margin;
  const auto list_of = [&](const std::vector<Term>& parts) {
    Items ends{.nest = items.nest, .item = scalars.of({}, parts), .missing = items.missing};
    ends.item.missing = item.missing;
    return stored_list(context, ends, item_type, limit).parts;
  };
  margin.low = list_of(item.margin.low);
  margin.high = list_of(item.margin.high);
  return margin;
}

Term doubt_of_first(Lowering& context, const Expr& first) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  Items possible = items_of(context, first[0], first.is_closed(), {.possible = true});
  if (possible.doubted == nullptr) return possible.unsure;
  const Term zero = graph.number(0);
  const Term one = graph.number(1);
  if (keeps_best(first[0])) {
    return scalars.any_of(
        possible.unsure,
        graph.apply(KernelOp::Less, one, fold_over(graph, possible.nest, Fold::Sum, one)));
  }
  possible.item = scalars.of(Type::number(), {graph.select(possible.doubted, one, zero)});
  const Scalars flags = stored_list(context, possible, Type::number(), first.index);
  const Term flag = graph.load(Kind::Float, flags.parts[0], graph.variable(context.site.depth));
  const Nest taken{.steps = {{.level = context.site.depth, .count = flags.parts[1]}}};
  return scalars.any_of(possible.unsure,
                        any_item_has(context, taken, graph.apply(KernelOp::Less, zero, flag)));
}

Margin margin_of_count(Lowering& context, const Items& possible) {
  Graph& graph = context.graph;
  if (possible.doubted == nullptr) return {.unsure = possible.unsure};
  const Term one = graph.number(1);
  Margin margin =
      context.scalars.between({fold_over(graph, possible.nest, Fold::Sum,
                                         graph.select(possible.doubted, graph.number(0), one)),
                               fold_over(graph, possible.nest, Fold::Sum, one)});
  margin.unsure = possible.unsure;
  return margin;
}

Margin margin_of_summary(Lowering& context, const Expr& expr, const Items& items, Term result) {
  Arithmetic& math = context.math;
  Margin margin;
  const bool counts = expr.op == Op::Count;
  const bool items_are_off = !counts && items.item.margin.is_set();
  if (items.may_differ() || items_are_off ||
      (expr.op == Op::Percentile && context.lower(expr[1]).margin.is_set())) {
    const Items possible = items.may_differ()
                               ? present_items(context, expr[0], expr[0].is_closed(),
                                               {.possible = true, .deep = items.pass.deep})
                               : items;
    margin = counts ? margin_of_count(context, possible)
                    : context.scalars.between(bounds_of_summary(context, expr, possible, result));
    margin.unsure = possible.unsure;
  }
  if (expr[0].type.runs != Runs::Sampled) return margin;
  std::optional<Ends> sampled = sampled_bounds(context, expr, items, result);
  if (!sampled) return margin;
  if (!margin.low.empty()) {
    sampled = {math.add(sampled->low, math.subtract(margin.low[0], result)),
               math.add(sampled->high, math.subtract(margin.high[0], result))};
  }
  const Term unsure = margin.unsure;
  margin = context.scalars.between(*sampled);
  margin.unsure = unsure;
  return margin;
}

Margin margin_of_rank(Lowering& context, const Expr& expr, const Scalars& value) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  const Items possible = present_items(context, expr[1], expr[1].is_closed(), {.possible = true});
  const Ends own = scalars.ends(value);
  const Ends other = scalars.ends(possible.item);
  const Term one = graph.number(1);
  const auto count = [&](Term test) {
    return fold_over(graph, possible.nest, Fold::Sum, graph.select(test, one, graph.number(0)));
  };
  Term is_ahead = math.less(own.high, other.low);
  if (possible.doubted != nullptr) is_ahead = graph.unless(is_ahead, possible.doubted);
  const Term may_be_ahead = math.less(own.low, other.high);
  const Term is_itself = graph.both(may_be_ahead, math.equal(value.only(), possible.item.only()));
  const Term rivals =
      math.subtract(count(may_be_ahead), graph.apply(KernelOp::Min, count(is_itself), one));
  Margin margin = scalars.between({math.add(count(is_ahead), one), math.add(rivals, one)});
  margin.unsure = possible.unsure;
  return margin;
}

Margin margin_of_curve(Lowering& context, const std::vector<Scalars>& operands) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scalars& xs = operands[0];
  const Scalars& ys = operands[1];
  const Ends x = scalars.ends(operands[2]);
  const Term point = graph.load(Kind::Float, xs.parts[0], graph.variable(context.site.depth));
  const Term inside = graph.apply(KernelOp::Min, graph.apply(KernelOp::Max, point, x.low), x.high);
  const Nest points{.steps = {{.level = context.site.depth, .count = xs.parts[1]}}};
  const auto extreme = [&](Fold kind, const std::vector<Term>& heights) {
    return fold_over(graph, points, kind,
                     graph.call(kernel::Routine::Interpolate, Kind::Float,
                                {xs.parts[0], xs.parts[1], heights[0], heights[1], inside}));
  };
  Margin margin = scalars.between({extreme(Fold::Min, ys.lows()), extreme(Fold::Max, ys.highs())});
  margin.unsure =
      scalars.any_of(ys.margin.unsure, xs.margin.is_set() ? scalars.doubt(xs) : nullptr);
  return margin;
}

}  // namespace tare::plan
