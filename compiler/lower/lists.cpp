// Lowers lists that are held in memory, and what is looked up in them.
#include "compiler/lower/lists.h"

#include <functional>
#include <tuple>
#include <utility>

#include "compiler/lower/aggregates.h"
#include "compiler/lower/combinations.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/list_margins.h"
#include "compiler/lower/rows.h"
#include "compiler/lower/searches.h"
#include "compiler/lower/statements.h"
#include "compiler/terms/layout.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

// Sorting does not depend on `x`, so it is done once for all rows, or for all of a group.
Scalars lower_lookup(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Items starts = items_of(context, expr[0], expr[0].is_closed());
  Scalars bands = collected(context, starts, Type::number(), -1);
  const Type& type = expr[2].type.item();
  const Scalars results =
      collected(context, items_of(context, expr[2], expr[2].is_closed()), type, -1);
  const Term made = graph.call_several(Routine::MakeBands, {Kind::Int, Kind::Int}, bands.parts);
  std::vector<Term> shared{graph.result(made, 0), graph.result(made, 1), bands.parts[1],
                           results.parts[0], bands.fault};
  share_by_group(graph, starts.nest, shared);
  const auto [sorted, firsts, length, address] =
      std::tie(shared[0], shared[1], shared[2], shared[3]);
  bands.fault = shared[4];

  const std::vector<Scalars> operands{bands, context.lower(expr[1])};
  const auto bands_up_to = [&](Term x) {
    return graph.call(Routine::CountUpTo, Kind::Int, {sorted, length, x});
  };
  const Term reached = bands_up_to(operands[1].only());
  const Term nothing = graph.apply(KernelOp::IntEqual, reached, graph.integer(0));
  const auto item_in = [&](Term list) {
    return scalars.load_item(type, graph.select(nothing, graph.input({}), list),
                             graph.load(Kind::Int, firsts, reached));
  };
  Scalars result = item_in(address);
  if (!results.margin.low.empty())
    result.margin = {item_in(results.margin.low[0]).parts, item_in(results.margin.high[0]).parts};
  result.margin.unsure = results.margin.unsure;
  if (operands[1].margin.is_set() || bands.margin.is_set()) {
    // It is the same band in any sample if the same starts are reached.
    const Ends x = scalars.ends(operands[1]);
    const Ends start = scalars.ends(starts.item);
    const Term is_near =
        graph.unless(context.math.less(x.low, start.high), context.math.less(x.high, start.low));
    result.margin.unsure = scalars.any_of(scalars.any_of(result.margin.unsure, bands.margin.unsure),
                                          any_item_has(context, starts.nest, is_near));
  }
  result.missing = graph.unless(result.missing, nothing);
  return scalars.found(scalars.spread(std::move(result), operands, false), nothing, expr.lenient);
}

Scalars range_length(Lowering& context, const Expr& range) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> ends = context.lower_operands(range);
  const Term first = math.snapped(KernelOp::Ceil, ends[0].only());
  const Term span =
      graph.apply(KernelOp::Subtract, math.snapped(KernelOp::Floor, ends[1].only()), first);
  const Term count = math.add(span, graph.number(1));
  const bool surely_fits = !count->bounds.may_be_nan && count->bounds.high <= limits::kRows;
  const Term fits = surely_fits
                        ? graph.boolean(true)
                        : graph.apply(KernelOp::LessEqual, count, graph.number(limits::kRows));
  const Term length =
      graph.select(fits, graph.apply(KernelOp::Max, count, graph.number(0)), graph.number(0));
  const Scalars result = scalars.of(range.type, {graph.apply(KernelOp::ToInt, length)});
  return scalars.found(scalars.spread(result, ends, false), graph.negation(fits), false);
}

Scalars lower_item(Lowering& context, const Expr& expr) {
  if (std::optional<Scalars> found = item_by_search(context, expr)) return std::move(*found);
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const std::vector<Scalars> operands{length_of(context, expr[0]), context.lower(expr[1])};
  const Term position = operands[1].only();
  const Term index = graph.apply(
      KernelOp::IntSubtract,
      graph.apply(KernelOp::ToInt, graph.apply(KernelOp::RoundEven, position)), graph.integer(1));
  const Term inside =
      graph.both(context.math.is_whole(position),
                 graph.both(graph.apply(KernelOp::IntLess, graph.integer(-1), index),
                            graph.apply(KernelOp::IntLess, index, operands[0].only())));
  Scalars result = item_at(context, expr[0], graph.select(inside, index, graph.integer(0)));
  result.missing = graph.both(result.missing, inside);
  for (const Scalars& operand : operands) result = scalars.picked_by(std::move(result), operand);
  return scalars.found(scalars.spread(std::move(result), operands, false), graph.negation(inside),
                       expr.lenient);
}

Scalars lower_first(Lowering& context, const Expr& expr) {
  const Items items = items_of(context, expr[0], expr.is_closed());
  Scalars list = collected(context, items, expr.type.item(), expr.index);
  if (items.may_differ()) {
    list.margin.unsure = doubt_of_first(context, expr);
    if (const Term unsure = items.item.margin.unsure)
      list.margin.unsure =
          context.scalars.any_of(list.margin.unsure, any_item_has(context, items.nest, unsure));
  }
  return shared_by_group(context, std::move(list), expr.type, items.nest);
}

}  // namespace

Scalars list_operation(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  std::vector<Scalars> operands;
  Term value = nullptr;
  Margin margin;
  Term nothing = graph.boolean(false);
  const auto numbers_in = [&](const Expr& list) {
    return present_items(context, list, list.is_closed());
  };
  if (expr.op == Op::Rank) {
    const Items items = numbers_in(expr[1]);
    operands = {context.lower(expr[0]),
                shared_by_group(context, sorted_list(context, items, Type::number()), expr[1].type,
                                items.nest)};
    const std::vector<Term>& list = operands[1].parts;
    const Term up_to =
        graph.call(Routine::CountUpTo, Kind::Int, {list[0], list[1], operands[0].only()});
    value = context.math.add(
        graph.apply(KernelOp::ToFloat, graph.apply(KernelOp::IntSubtract, list[1], up_to)),
        graph.number(1));
    if (operands[0].margin.is_set() || operands[1].margin.is_set())
      margin = margin_of_rank(context, expr, operands[0]);
  } else if (expr.op == Op::Interpolate) {
    // Points are paired by position, so a missing one spreads instead of being left out.
    std::vector<Term> parts;
    for (size_t side = 0; side < 2; ++side) {
      Scalars list = collected(context, numbers_in(expr[side]), Type::number(), -1);
      if (expr[side].type.item().optional) {
        list.missing = graph.either(
            list.missing,
            graph.apply(KernelOp::IntLess, list.parts[1], length_of(context, expr[side]).only()));
      }
      parts.insert(parts.end(), list.parts.begin(), list.parts.end());
      operands.push_back(std::move(list));
    }
    operands.push_back(context.lower(expr[2]));
    parts.push_back(operands.back().only());
    value = graph.call(Routine::Interpolate, Kind::Float, std::move(parts));
    if (operands[1].margin.is_set() || operands[2].margin.is_set())
      margin = margin_of_curve(context, operands);
  } else if (const Expr& list = underlying(context.model, expr[0]);
             list.op == Op::Rows && context.model.tables[list.table].is_grid()) {
    // Counting the rows of a grid must not store them.
    const bool filtered = kept_rows(context, list.table) != nullptr;
    if (filtered) {
      const Items rows = items_of(context, list, true);
      Scalars count = scalars.of(expr.type, {count_of(context, rows)});
      if (rows.may_differ())
        count.margin = margin_of_count(context, items_of(context, list, true, {.possible = true}));
      return count;
    }
    operands = {length_of(context, list)};
  } else {
    operands = {length_of(context, list)};
    if (operands[0].margin.is_set())
      margin =
          margin_of_count(context, items_of(context, list, list.is_closed(), {.possible = true}));
  }
  if (value == nullptr) value = graph.apply(KernelOp::ToFloat, operands[0].only());
  Scalars result = scalars.of(expr.type, {value});
  result.margin = std::move(margin);
  result = scalars.spread(std::move(result), operands, false);
  if (!expr.type.optional) nothing = std::exchange(result.missing, graph.boolean(false));
  return scalars.found(std::move(result), nothing, false);
}

bool is_unstored(const Expr& list) {
  return list.op == Op::Range || list.op == Op::Rows || list.op == Op::Combinations;
}

const Expr& underlying(const Model& model, const Expr& list) {
  if (list.op == Op::Named) return underlying(model, list[0]);
  if (list.op == Op::Convert && same_values(list.type, list[0].type))
    return underlying(model, list[0]);
  if (list.op != Op::Let) return list;
  const Expr& defined = underlying(model, *model.lets[list.index].formula);
  return is_unstored(defined) ? defined : list;
}

Scalars length_of(Lowering& context, const Expr& list_or_name) {
  const Expr& list = underlying(context.model, list_or_name);
  if (list.op == Op::Rows) return row_count(context, list.table);
  if (list.op == Op::Range) return range_length(context, list);
  if (list.op == Op::Members) return length_of(context, list[0]);
  if (list.op == Op::Combinations) return combination_count(context, list);
  Scalars length = context.lower(list);
  length.parts = {length.parts[1]};
  length.margin = {.unsure = is_short_list(list) ? nullptr : length.margin.unsure};
  return length;
}

Scalars item_at(Lowering& context, const Expr& list_or_name, Term index) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  const Expr& list = underlying(context.model, list_or_name);
  const Type& type = list.type.item();
  if (list.op == Op::Rows) return scalars.of(type, {row_at(context, list.table, index)});
  if (list.op == Op::Members) return member_at(context, list, index);
  if (list.op == Op::Combinations) return combination_at(context, list, index);
  if (list.op == Op::Range) {
    const Term first = math.snapped(KernelOp::Ceil, context.lower(list[0]).only());
    const Term last = math.snapped(KernelOp::Floor, context.lower(list[1]).only());
    const Term value = math.add(first, graph.apply(KernelOp::ToFloat, index));
    // This changes no item, but tells later operations how large one can be.
    return scalars.of(type,
                      {last->is(Form::Constant) ? graph.apply(KernelOp::Min, value, last) : value});
  }
  if (is_short_list(list)) {
    Scalars picked = context.lower(list[0]);
    for (Word at = 1; at < std::ssize(list.operands); ++at) {
      picked = scalars.select(graph.apply(KernelOp::IntEqual, index, graph.integer(at)),
                              context.lower(list[at]), picked);
    }
    return picked;
  }
  const Scalars whole = context.lower(list);
  const auto item_in = [&](const std::vector<Term>& parts) {
    const Term is_empty = graph.apply(KernelOp::IntEqual, parts[1], graph.integer(0));
    return scalars.load_item(type, graph.select(is_empty, graph.input({}), parts[0]), index);
  };
  Scalars item = item_in(whole.parts);
  if (!whole.margin.low.empty())
    item.margin = {item_in(whole.margin.low).parts, item_in(whole.margin.high).parts};
  return item;
}

Scalars make_list(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  Scalars list =
      scalars.of(expr.type, {graph.integer(0), graph.integer(std::ssize(expr.operands))});
  std::vector<Scalars> items = context.lower_operands(expr);
  const auto address_of = [&](const auto& parts_of) {
    std::vector<Term> words;
    for (const Scalars& one : items) {
      words.insert(words.end(), parts_of(one).begin(), parts_of(one).end());
      if (expr.type.item().optional) words.push_back(one.missing);
    }
    return words.empty() ? graph.integer(0)
                         : graph.call(kernel::Routine::MakeList, Kind::Int, std::move(words));
  };
  bool has_bounds = false;
  for (Scalars& one : items) {
    list.fault = graph.either(list.fault, scalars.fault(one));
    if (one.is_number && one.margin.is_set()) one.margin = scalars.between(scalars.ends(one));
    list.margin.unsure = scalars.any_of(list.margin.unsure, one.margin.unsure);
    has_bounds = has_bounds || !one.margin.low.empty();
  }
  list.parts[0] = address_of(std::mem_fn(&Scalars::parts));
  if (has_bounds) {
    list.margin.low = {address_of(std::mem_fn(&Scalars::lows)), list.parts[1]};
    list.margin.high = {address_of(std::mem_fn(&Scalars::highs)), list.parts[1]};
  }
  return list;
}

Scalars collected(Lowering& context, const Items& items, const Type& item_type, Word limit) {
  Scalars list = stored_list(context, items, item_type, limit);
  list.margin = margin_of_list(context, items, item_type, limit);
  return list;
}

Scalars stored_list(Lowering& context, const Items& items, const Type& item_type, Word limit,
                    bool may_drop_repeats) {
  ScalarOps& scalars = context.scalars;
  CollectedItem item{scalars.words(items.item, item_type), scalars.fault(items.item),
                     holds_lists(item_type), may_drop_repeats};
  for (Term& word : item.words) word = scalars.widened(word);
  const Collected list =
      collect_over(context.graph, items.nest, item, limit < 0 ? kNoLimit : limit);
  return {{list.address, list.length}, items.missing, list.fault};
}

Scalars lower_list(Lowering& context, const Expr& expr) {
  switch (static_cast<ListOp>(expr.op)) {
    case ListOp::MakeList:
      return make_list(context, expr);
    case ListOp::Range:
    case ListOp::Each:
    case ListOp::EachOf:
    case ListOp::Rows:
    case ListOp::Members:
    case ListOp::Combinations:
      return collected(context, items_of(context, expr, expr.is_closed()), expr.type.item(), -1);
    case ListOp::Choose:
      return lower_choose(context, expr);
    case ListOp::Weighed:
      return lower_weighed(context, expr);
    case ListOp::First:
      return lower_first(context, expr);
    case ListOp::Item:
      return lower_item(context, expr);
    case ListOp::Length:
    case ListOp::Rank:
    case ListOp::Interpolate:
      return list_operation(context, expr);
    case ListOp::Lookup:
      return lower_lookup(context, expr);
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
