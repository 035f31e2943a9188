// Lowers what is worked out from a whole list.
#include "compiler/lower/aggregates.h"

#include "compiler/kernel/meaning.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/list_margins.h"
#include "compiler/lower/margins/real_rows.h"
#include "compiler/lower/margins/sampling.h"
#include "compiler/lower/margins/tails.h"
#include "compiler/lower/overflow.h"
#include "compiler/model/build.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Fold;
using kernel::Routine;

// The list of `value`, each with its weight if the items have one.
Scalars weighed(Lowering& context, Items items, Term value) {
  items.item.parts = {value};
  if (items.weight == nullptr) return stored_list(context, items, Type::number(), -1);
  items.item = {{value, items.weight}, items.item.missing, context.scalars.fault(items.item)};
  return stored_list(context, items,
                     Type::record({"value", "weight"}, {Type::number(), Type::number()}), -1);
}

Scalars percentile(Lowering& context, const Expr& expr, const Items& items) {
  ScalarOps& scalars = context.scalars;
  const Term value = items.item.only();
  std::vector<Scalars> operands{weighed(context, items, value), context.lower(expr[1])};
  const Term fraction = operands[1].only();
  Term found = percentile_at(context, items, value, fraction);
  // Each row may ask for another place in one list, which is then sorted once.
  if (items.weight == nullptr && !expr[1].is_closed()) {
    Scalars& list = operands[0];
    list.parts[0] = context.graph.call(Routine::SortNumbers, Kind::Int, list.parts);
    list = shared_by_group(context, list, expr[0].type, items.nest);
    found = context.graph.call(Routine::SortedPercentile, Kind::Float,
                               {list.parts[0], list.parts[1], fraction});
  }
  const Scalars result = scalars.of(expr.type, {found});
  const Term nothing =
      context.graph.apply(KernelOp::IntEqual, operands[0].parts[1], context.graph.integer(0));
  return scalars.found(scalars.spread(result, operands, false), nothing, expr.lenient);
}

Scalars quantifier(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  // As a filter, the test can use an index: `any(w.owner == self for w in weapons)`.
  const Expr& list = underlying(context.model, expr[0]);
  Clause clause = list.op == Op::Each ? build::clause_of(list) : build::over(expr.operands[0]);
  ExprPtr test = list.op == Op::Each ? list.operands[3] : clause.variable;
  if (expr.op == Op::All) test = build::negation(test);
  clause.filter = build::both(clause.filter, test);
  const Expr& deciding = *context.keep(build::each({&clause, 1}, build::boolean(true)));
  const Items items = items_of(context, deciding, expr.is_closed());
  const Term count = count_of(context, items);
  const Term none = graph.apply(KernelOp::Equal, count, graph.number(0));
  Scalars result{{expr.op == Op::All ? none : graph.negation(none)},
                 items.missing,
                 context.math.is_nan(count)};
  if (items.may_differ()) {
    Scalars found = context.scalars.of(Type::number(), {count});
    found.margin =
        margin_of_count(context, items_of(context, deciding, expr.is_closed(), {.possible = true}));
    const Ends counts = context.scalars.ends(found);
    const Term zero = graph.number(0);
    result.margin.unsure = graph.unless(graph.apply(KernelOp::Less, zero, counts.high),
                                        graph.apply(KernelOp::Less, zero, counts.low));
  }
  return result;
}

Scalars distinct(Lowering& context, Items items, const Type& item_type) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const auto first_of_each = [&](const Type& type, Word stride) {
    Scalars list = stored_list(context, items, type, -1, /*may_drop_repeats=*/true);
    list.margin = margin_of_list(context, items, type, -1);
    const Term call =
        graph.call_several(Routine::Distinct, {Kind::Int, Kind::Int},
                           {list.parts[0], list.parts[1], graph.integer(stride), graph.integer(1)});
    list.parts = {graph.result(call, 0), graph.result(call, 1)};
    return list;
  };
  if (!item_type.is(TypeKind::Number)) return first_of_each(item_type, 1);

  // A number goes in behind its key, and is then taken out again.
  const Type pair = Type::record({"key", "value"}, {Type::text(), item_type});
  Term unsure = doubt_of_members(context, items);
  if (items.item.margin.is_set())
    unsure = scalars.any_of(unsure, any_item_has(context, items.nest, scalars.doubt(items.item)));
  items.item = {{scalars.key_words(items.item).front(), items.item.only()},
                items.item.missing,
                scalars.fault(items.item)};
  const Scalars pairs = first_of_each(pair, 2);
  const Bounds& bounds = items.item.parts[1]->bounds;
  Term number =
      scalars.load_item(pair, pairs.parts[0], graph.variable(context.site.depth)).parts[1];
  if (!bounds.may_be_nan)
    number = graph.known(number, bounds.whole ? Known::Whole : Known::Defined);
  Items again{.nest = {.steps = {{.level = context.site.depth, .count = pairs.parts[1]}},
                       .in_blocks = items.nest.in_blocks},
              .item = scalars.of(item_type, {number}),
              .missing = pairs.missing};
  Scalars list = collected(context, again, item_type, -1);
  list.fault = pairs.fault;
  list.margin.unsure = unsure;
  return list;
}

}  // namespace

Scalars lower_aggregate(Lowering& context, const Expr& expr) {
  if (expr.op == Op::Any || expr.op == Op::All) return quantifier(context, expr);
  if (expr.op == Op::Count && is_unstored(underlying(context.model, expr[0])))
    return list_operation(context, expr);

  const Items items = present_items(context, expr[0], expr[0].is_closed());
  const Type item_type = expr[0].type.item().never_missing();
  if (expr.op == Op::Sort)
    return shared_by_group(context, sorted_list(context, items, item_type), expr.type, items.nest);
  if (expr.op == Op::Distinct)
    return shared_by_group(context, distinct(context, items, item_type), expr.type, items.nest);
  const Scalars result = summary_of(context, expr, items);
  const bool weighs = expr.op == Op::Mean || expr.op == Op::Variance || expr.op == Op::Percentile;
  return weighs && items.weight != nullptr ? with_tail(context, expr, items, result) : result;
}

Scalars lower_weighed(Lowering& context, const Expr& expr) {
  Items items = present_items(context, expr[0], expr[0].is_closed());
  items.item = {
      {items.item.only(), items.weight != nullptr ? items.weight : context.graph.number(1)},
      items.item.missing,
      context.scalars.fault(items.item)};
  return stored_list(context, items, expr.type.item(), -1);
}

Term mean_of(Lowering& context, const Items& items, Term value) {
  Arithmetic& math = context.math;
  const auto sum = [&](Term term) {
    return Overflow(context.graph).total(items.nest, Fold::Sum, term);
  };
  if (items.weight == nullptr) return math.divide(sum(value), count_of(context, items));
  return math.divide(sum(math.multiply(value, items.weight)), sum(items.weight));
}

Scalars summary_of(Lowering& context, const Expr& expr, const Items& items) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const Term value = items.item.only();
  const auto fold = [&](Fold kind) {
    return kind == Fold::Sum || kind == Fold::Product
               ? Overflow(graph).total(items.nest, kind, value)
               : fold_over(graph, items.nest, kind, value);
  };
  const auto number = [&](Term term) {
    Scalars result = context.scalars.of(expr.type, {term});
    result.missing = items.missing;
    return result;
  };
  const auto of_something = [&](Term term) {
    const Term nothing = graph.apply(KernelOp::Equal, count_of(context, items), graph.number(0));
    return context.scalars.found(number(term), nothing, expr.lenient);
  };
  // Where no item can be infinite, only an empty list gives that, so none need be counted.
  const auto extreme = [&](Fold kind) {
    const Term best = fold(kind);
    if (value->bounds.may_be_infinite()) return of_something(best);
    const Term nothing =
        graph.apply(KernelOp::Equal, best, graph.number(kernel::identity_of(kind)));
    return context.scalars.found(number(best), nothing, expr.lenient);
  };
  if (expr.op == Op::Margin) {
    const Term score =
        value->kind == Kind::Bool ? graph.select(value, graph.number(1), graph.number(0)) : value;
    if (expr[0].type.runs != Runs::None) return of_something(margin_of_mean(context, items, score));
    return of_something(value->kind == Kind::Bool ? margin_of_real_share(context, items, score)
                                                  : margin_of_real_mean(context, items, score));
  }
  const auto worked_out = [&] {
    switch (static_cast<AggregateOp>(expr.op)) {
      case AggregateOp::Sum:
        return number(fold(Fold::Sum));
      case AggregateOp::Product:
        return number(fold(Fold::Product));
      case AggregateOp::Count:
        return number(count_of(context, items));
      case AggregateOp::Mean:
        return of_something(mean_of(context, items, value));
      case AggregateOp::Least:
        return extreme(Fold::Min);
      case AggregateOp::Greatest:
        return extreme(Fold::Max);
      case AggregateOp::Variance: {
        const Term deviation = math.subtract(value, mean_of(context, items, value));
        const Term variance = mean_of(context, items, math.multiply(deviation, deviation));
        return shared_by_group(
            context,
            of_something(math.undefined_if(graph.negation(math.is_finite(variance)), variance)),
            expr.type, items.nest);
      }
      case AggregateOp::Percentile:
        return shared_by_group(context, percentile(context, expr, items), expr.type, items.nest);
      case AggregateOp::Margin:
      case AggregateOp::Any:
      case AggregateOp::All:
      case AggregateOp::Sort:
      case AggregateOp::Distinct:
        break;
    }
    unexpected(expr.op);
  };
  Scalars result = worked_out();
  result.margin = margin_of_summary(context, expr, items, result.only());
  return result;
}

Term percentile_at(Lowering& context, const Items& items, Term value, Term fraction) {
  const std::vector<Term> list = weighed(context, items, value).parts;
  return context.graph.call(
      items.weight != nullptr ? Routine::WeightedPercentile : Routine::Percentile, Kind::Float,
      {list[0], list[1], fraction});
}

Scalars sorted_list(Lowering& context, const Items& items, const Type& item_type) {
  Scalars list = collected(context, items, item_type, -1);
  Routine routine = Routine::SortInts;
  if (item_type.is(TypeKind::Number)) routine = Routine::SortNumbers;
  if (item_type.is(TypeKind::Text)) routine = Routine::SortTexts;
  for (std::vector<Term>* parts : {&list.parts, &list.margin.low, &list.margin.high}) {
    if (!parts->empty()) parts->front() = context.graph.call(routine, Kind::Int, *parts);
  }
  return list;
}

}  // namespace tare::plan
