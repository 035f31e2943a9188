// Follows margins through lists, whose items may be off and whose `where` may be in doubt.
#include <limits>

#include "compiler/lower/lowering.h"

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

}  // namespace

Term Lowering::finds(const Nest& nest, Term test) {
  const Term zero = graph_.number(0);
  const Term count =
      fold_over(graph_, nest, Fold::Sum, graph_.select(test, graph_.number(1), zero));
  return graph_.negation(graph_.apply(KernelOp::Equal, count, zero));
}

// Whether other luck could give other items. Null if it never could.
Term Lowering::doubt_of_members(const Items& items) {
  Term doubt = items.unsure;
  for (size_t at = 0; at < items.nest.steps.size(); ++at) {
    if (items.nest.steps[at].too_close == nullptr) continue;
    // The later steps are worked out only where this one holds, so they cannot be asked.
    Nest before = items.nest;
    before.steps.resize(at);
    doubt = scalars_.any_of(doubt, finds(before, items.nest.steps[at].too_close));
  }
  return doubt;
}

Margin Lowering::margin_of_list(const Items& items, const Type& item_type, Word limit) {
  Margin margin{.unsure = doubt_of_members(items)};
  Scalars item = items.item;
  if (item.is_number && item.margin.is_set()) item.margin = scalars_.between(scalars_.ends(item));
  if (item.margin.unsure != nullptr)
    margin.unsure = scalars_.any_of(margin.unsure, finds(items.nest, item.margin.unsure));
  if (item.margin.low.empty()) return margin;
  const auto list_of = [&](const std::vector<Term>& parts) {
    Items ends{.nest = items.nest, .item = scalars_.of({}, parts), .missing = items.missing};
    ends.item.missing = item.missing;
    return stored(ends, item_type, limit).parts;
  };
  margin.low = list_of(item.margin.low);
  margin.high = list_of(item.margin.high);
  return margin;
}

// Only the items up to the last one taken matter.
Term Lowering::doubt_of_first(const Expr& first) {
  Items possible = items_of(first[0], first.is_closed(), {.possible = true});
  if (possible.doubted == nullptr) return possible.unsure;
  const Term zero = graph_.number(0);
  const Term one = graph_.number(1);
  if (keeps_best(first[0])) {
    return scalars_.any_of(
        possible.unsure,
        graph_.apply(KernelOp::Less, one, fold_over(graph_, possible.nest, Fold::Sum, one)));
  }
  possible.item = scalars_.of(Type::number(), {graph_.select(possible.doubted, one, zero)});
  const Scalars flags = stored(possible, Type::number(), first.index);
  const Term flag = graph_.load(Kind::Float, flags.parts[0], graph_.variable(depth_));
  const Nest taken{.steps = {{.level = depth_, .count = flags.parts[1]}}};
  return scalars_.any_of(possible.unsure, finds(taken, graph_.apply(KernelOp::Less, zero, flag)));
}

// `possible` are the items that some luck would give.
Margin Lowering::margin_of_count(const Items& possible) {
  if (possible.doubted == nullptr) return {.unsure = possible.unsure};
  const Term one = graph_.number(1);
  Margin margin = scalars_.between({fold_over(graph_, possible.nest, Fold::Sum,
                                            graph_.select(possible.doubted, graph_.number(0), one)),
                                  fold_over(graph_, possible.nest, Fold::Sum, one)});
  margin.unsure = possible.unsure;
  return margin;
}

Ends Lowering::bounds_of_summary(const Expr& expr, const Items& possible, Term result) {
  const Term doubted = possible.doubted != nullptr ? possible.doubted : graph_.boolean(false);
  const Ends item = scalars_.ends(possible.item);
  const Term zero = graph_.number(0);
  const auto fold = [&](Fold kind, Term term) {
    return fold_over(graph_, possible.nest, kind, term);
  };
  const auto minus = [&](Term a, Term b) { return graph_.apply(KernelOp::Subtract, a, b); };
  // An item in doubt is left out where that moves the result further.
  const auto or_without = [&](Ends with, Term without) {
    const Ends either = scalars_.joined(with, {without, without});
    return Ends{graph_.select(doubted, either.low, with.low),
                  graph_.select(doubted, either.high, with.high)};
  };
  const Ends all{fold(Fold::Min, item.low), fold(Fold::Max, item.high)};
  const auto within_all = [&](Term low, Term high) {
    return Ends{graph_.select(graph_.apply(KernelOp::Less, all.low, low), low, all.low),
                  graph_.select(graph_.apply(KernelOp::Less, high, all.high), high, all.high)};
  };
  switch (expr.op) {
    case Op::Sum: {
      const Ends each = or_without(item, zero);
      return {fold(Fold::Sum, each.low), fold(Fold::Sum, each.high)};
    }
    case Op::Product: {
      const Ends each = or_without(item, graph_.number(1));
      const Term size = fold(
          Fold::Product, graph_.apply(KernelOp::Max, math_.abs(each.low), math_.abs(each.high)));
      return {graph_.select(graph_.apply(KernelOp::Less, all.low, zero), minus(zero, size),
                            fold(Fold::Product, each.low)),
              size};
    }
    case Op::Least:
      return within_all(
          all.low, fold(Fold::Min, graph_.select(doubted, graph_.number(kUnbounded), item.high)));
    case Op::Greatest:
      return within_all(
          fold(Fold::Max, graph_.select(doubted, graph_.number(-kUnbounded), item.low)), all.high);
    case Op::Mean: {
      if (possible.doubted == nullptr)
        return {mean_of(possible, item.low), mean_of(possible, item.high)};
      const Term weight = possible.weight != nullptr ? possible.weight : graph_.number(1);
      const Term sure = fold(Fold::Sum, graph_.select(doubted, zero, weight));
      const Ends pull = or_without({minus(item.low, result), minus(item.high, result)}, zero);
      const auto moved = [&](Term by) {
        return math_.add(result, math_.divide(fold(Fold::Sum, math_.multiply(by, weight)), sure));
      };
      return within_all(moved(pull.low), moved(pull.high));
    }
    case Op::Percentile: {
      const Ends fraction = scalars_.ends(lower(expr[1]));
      return {percentile_at(possible, graph_.select(doubted, all.low, item.low), fraction.low),
              percentile_at(possible, graph_.select(doubted, all.high, item.high), fraction.high)};
    }
    default: {
      // A standard deviation moves by no more than the root mean square of what its items do.
      const auto squared = [&](Term term) { return math_.multiply(term, term); };
      const Term value = possible.item.only();
      const Term off = graph_.apply(KernelOp::Max, minus(item.high, value), minus(value, item.low));
      const Term move = graph_.apply(KernelOp::Sqrt, mean_of(possible, squared(off)));
      const Term deviation = graph_.apply(KernelOp::Sqrt, result);
      const Term any = finds(possible.nest, doubted);
      return {graph_.select(any, zero,
                            squared(graph_.apply(KernelOp::Max, minus(deviation, move), zero))),
              graph_.select(any, squared(math_.divide(minus(all.high, all.low), graph_.number(2))),
                            squared(math_.add(deviation, move)))};
    }
  }
}

Margin Lowering::margin_of_summary(const Expr& expr, const Items& items, Term result) {
  Margin margin;
  const bool counts = expr.op == Op::Count;
  const bool items_are_off = !counts && items.item.margin.is_set();
  if (items.may_differ() || items_are_off ||
      (expr.op == Op::Percentile && lower(expr[1]).margin.is_set())) {
    const Items possible = items.may_differ()
                               ? present_items(expr[0], expr[0].is_closed(),
                                               {.possible = true, .deep = items.pass.deep})
                               : items;
    margin = counts ? margin_of_count(possible)
                    : scalars_.between(bounds_of_summary(expr, possible, result));
    margin.unsure = possible.unsure;
  }
  if (expr[0].type.runs != Runs::Sampled) return margin;
  std::optional<Ends> sampled = sampled_bounds(expr, items, result);
  if (!sampled) return margin;
  if (!margin.low.empty()) {
    sampled = {math_.add(sampled->low, math_.subtract(margin.low[0], result)),
               math_.add(sampled->high, math_.subtract(margin.high[0], result))};
  }
  const Term unsure = margin.unsure;
  margin = scalars_.between(*sampled);
  margin.unsure = unsure;
  return margin;
}

// A value is ranked among a list that holds it, and cannot overtake itself.
Margin Lowering::margin_of_rank(const Expr& expr, const Scalars& value) {
  const Items possible = present_items(expr[1], expr[1].is_closed(), {.possible = true});
  const Ends own = scalars_.ends(value);
  const Ends other = scalars_.ends(possible.item);
  const Term one = graph_.number(1);
  const auto count = [&](Term test) {
    return fold_over(graph_, possible.nest, Fold::Sum, graph_.select(test, one, graph_.number(0)));
  };
  Term is_ahead = math_.less(own.high, other.low);
  if (possible.doubted != nullptr) is_ahead = graph_.unless(is_ahead, possible.doubted);
  const Term may_be_ahead = math_.less(own.low, other.high);
  const Term is_itself = graph_.both(may_be_ahead, math_.equal(value.only(), possible.item.only()));
  const Term rivals =
      math_.subtract(count(may_be_ahead), graph_.apply(KernelOp::Min, count(is_itself), one));
  Margin margin = scalars_.between({math_.add(count(is_ahead), one), math_.add(rivals, one)});
  margin.unsure = possible.unsure;
  return margin;
}

// The curve is at its lowest and highest at an end of x's margin, or at a point inside that.
Margin Lowering::margin_of_curve(const std::vector<Scalars>& operands) {
  const Scalars& xs = operands[0];
  const Scalars& ys = operands[1];
  const Ends x = scalars_.ends(operands[2]);
  const Term point = graph_.load(Kind::Float, xs.parts[0], graph_.variable(depth_));
  const Term inside =
      graph_.apply(KernelOp::Min, graph_.apply(KernelOp::Max, point, x.low), x.high);
  const Nest points{.steps = {{.level = depth_, .count = xs.parts[1]}}};
  const auto extreme = [&](Fold kind, const std::vector<Term>& heights) {
    return fold_over(graph_, points, kind,
                     graph_.call(kernel::Routine::Interpolate, Kind::Float,
                                 {xs.parts[0], xs.parts[1], heights[0], heights[1], inside}));
  };
  Margin margin = scalars_.between({extreme(Fold::Min, ys.lows()), extreme(Fold::Max, ys.highs())});
  margin.unsure = scalars_.any_of(ys.margin.unsure, xs.margin.is_set() ? scalars_.doubt(xs) : nullptr);
  return margin;
}

}  // namespace tare::plan
