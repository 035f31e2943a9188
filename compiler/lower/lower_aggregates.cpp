// Lowers what is worked out from a whole list.
#include "compiler/model/build.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
#include "compiler/lower/overflow.h"

namespace tare::plan {

using KernelOp = kernel::Op;
using kernel::Fold;
using kernel::Routine;

Lowering::Items Lowering::present_items(const Expr& list, bool in_blocks, Pass pass) {
  Items items = items_of(list, in_blocks, pass);
  // Other luck could leave this item missing, or supply it.
  if (const Term unsure = items.item.margin.unsure;
      unsure != nullptr && !items.item.missing->is_false())
    items.unsure = scalars_.any_of(items.unsure, finds(items.nest, unsure));
  const Term is_present = graph_.negation(std::exchange(items.item.missing, graph_.boolean(false)));
  items.nest.steps.push_back(
      {.holds = is_present, .fault = std::exchange(items.item.fault, graph_.boolean(false))});
  return items;
}

Term Lowering::count_of(const Items& items) {
  return fold_over(graph_, items.nest, Fold::Sum,
                   math_.undefined_if(scalars_.fault(items.item), graph_.number(1)));
}

Scalars Lowering::aggregate(const Expr& expr) {
  const Op source = underlying(expr[0]).op;
  if (expr.op == Op::Count && (source == Op::Rows || source == Op::Range))
    return list_operation(expr);

  const Items items = present_items(expr[0], expr[0].is_closed());
  const Type item_type = expr[0].type.item().never_missing();
  if (expr.op == Op::Sort) return shared_by_group(sorted(items, item_type), expr.type, items.nest);
  if (expr.op == Op::Distinct)
    return shared_by_group(distinct(items, item_type), expr.type, items.nest);
  const Scalars result = summary(expr, items);
  const bool weighs = expr.op == Op::Mean || expr.op == Op::Variance || expr.op == Op::Percentile;
  return weighs && items.weight != nullptr ? with_tail(expr, items, result) : result;
}

Term Lowering::mean_of(const Items& items, Term value) {
  const auto sum = [&](Term term) { return Overflow(graph_).total(items.nest, Fold::Sum, term); };
  if (items.weight == nullptr) return math_.divide(sum(value), count_of(items));
  return math_.divide(sum(math_.multiply(value, items.weight)), sum(items.weight));
}

// An aggregate that gives one number.
Scalars Lowering::summary(const Expr& expr, const Items& items) {
  const Term value = items.item.only();
  const auto fold = [&](Fold kind) {
    return kind == Fold::Sum || kind == Fold::Product
               ? Overflow(graph_).total(items.nest, kind, value)
               : fold_over(graph_, items.nest, kind, value);
  };
  const auto number = [&](Term term) {
    Scalars result = scalars_.of(expr.type, {term});
    result.missing = items.missing;
    return result;
  };
  const auto of_something = [&](Term term) {
    const Term nothing = graph_.apply(KernelOp::Equal, count_of(items), graph_.number(0));
    return scalars_.found(number(term), nothing, expr.lenient);
  };
  if (expr.op == Op::Margin) {
    const Term score = value->kind == Kind::Bool
                           ? graph_.select(value, graph_.number(1), graph_.number(0))
                           : value;
    return of_something(margin_of_mean(items, score));
  }
  const auto worked_out = [&] {
    switch (expr.op) {
      case Op::Sum:
        return number(fold(Fold::Sum));
      case Op::Product:
        return number(fold(Fold::Product));
      case Op::Count:
        return number(count_of(items));
      case Op::Mean:
        return of_something(mean_of(items, value));
      case Op::Least:
        return of_something(fold(Fold::Min));
      case Op::Greatest:
        return of_something(fold(Fold::Max));
      case Op::Variance: {
        const Term deviation = math_.subtract(value, mean_of(items, value));
        const Term variance = mean_of(items, math_.multiply(deviation, deviation));
        return shared_by_group(
            of_something(math_.undefined_if(graph_.negation(math_.is_finite(variance)), variance)),
            expr.type, items.nest);
      }
      default:
        return shared_by_group(percentile(expr, items), expr.type, items.nest);
    }
  };
  Scalars result = worked_out();
  result.margin = margin_of_summary(expr, items, result.only());
  return result;
}

// The list of `value`, each with its weight if the items have one.
Scalars Lowering::weighed(Items items, Term value) {
  items.item.parts = {value};
  if (items.weight == nullptr) return stored(items, Type::number(), -1);
  items.item = {{value, items.weight}, items.item.missing, scalars_.fault(items.item)};
  return stored(items, Type::record({"value", "weight"}, {Type::number(), Type::number()}), -1);
}

Term Lowering::percentile_at(const Items& items, Term value, Term fraction) {
  const std::vector<Term> list = weighed(items, value).parts;
  return graph_.call(items.weight != nullptr ? Routine::WeightedPercentile : Routine::Percentile,
                     Kind::Float, {list[0], list[1], fraction});
}

Scalars Lowering::percentile(const Expr& expr, const Items& items) {
  const Term value = items.item.only();
  const std::vector<Scalars> operands{weighed(items, value), lower(expr[1])};
  const Scalars result = scalars_.of(expr.type, {percentile_at(items, value, operands[1].only())});
  const Term nothing = graph_.apply(KernelOp::IntEqual, operands[0].parts[1], graph_.integer(0));
  return scalars_.found(scalars_.spread(result, operands, false), nothing, expr.lenient);
}

Scalars Lowering::shared_by_group(Scalars value, const Type& type, const Nest& nest) {
  std::vector<Term> cells = scalars_.cells(value, type);
  if (!share_by_group(graph_, nest, cells)) return value;
  Scalars shared = scalars_.from_cells(type, std::move(cells));
  shared.margin = std::move(value.margin);
  return shared;
}

Scalars Lowering::quantifier(const Expr& expr) {
  // As a filter, the test can use an index: `any(w.owner == self for w in weapons)`.
  const Expr& list = underlying(expr[0]);
  Clause clause = list.op == Op::Each ? build::clause_of(list) : build::over(expr.operands[0]);
  ExprPtr test = list.op == Op::Each ? list.operands[3] : clause.variable;
  if (expr.op == Op::All) test = build::negation(test);
  clause.filter = build::both(clause.filter, test);
  const Expr& deciding = *made_.emplace_back(build::each({&clause, 1}, build::boolean(true)));
  const Items items = items_of(deciding, expr.is_closed());
  const Term count = count_of(items);
  const Term none = graph_.apply(KernelOp::Equal, count, graph_.number(0));
  Scalars result{
      {expr.op == Op::All ? none : graph_.negation(none)}, items.missing, math_.is_nan(count)};
  if (items.may_differ()) {
    Scalars found = scalars_.of(Type::number(), {count});
    found.margin = margin_of_count(items_of(deciding, expr.is_closed(), {.possible = true}));
    const Ends counts = scalars_.ends(found);
    const Term zero = graph_.number(0);
    result.margin.unsure = graph_.unless(graph_.apply(KernelOp::Less, zero, counts.high),
                                         graph_.apply(KernelOp::Less, zero, counts.low));
  }
  return result;
}

Scalars Lowering::sorted(const Items& items, const Type& item_type) {
  Scalars list = collected(items, item_type, -1);
  Routine routine = Routine::SortInts;
  if (item_type.is(TypeKind::Number)) routine = Routine::SortNumbers;
  if (item_type.is(TypeKind::Text)) routine = Routine::SortTexts;
  for (std::vector<Term>* parts : {&list.parts, &list.margin.low, &list.margin.high}) {
    if (!parts->empty()) parts->front() = graph_.call(routine, Kind::Int, *parts);
  }
  return list;
}

Scalars Lowering::distinct(Items items, const Type& item_type) {
  const auto first_of_each = [&](Scalars list, Word stride) {
    const Term call = graph_.call_several(
        Routine::Distinct, {Kind::Int, Kind::Int},
        {list.parts[0], list.parts[1], graph_.integer(stride), graph_.integer(1)});
    list.parts = {graph_.result(call, 0), graph_.result(call, 1)};
    return list;
  };
  if (!item_type.is(TypeKind::Number)) return first_of_each(collected(items, item_type, -1), 1);

  // A number goes in behind its key, and is then taken out again.
  const Type pair = Type::record({"key", "value"}, {Type::text(), item_type});
  Term unsure = doubt_of_members(items);
  if (items.item.margin.is_set())
    unsure = scalars_.any_of(unsure, finds(items.nest, scalars_.doubt(items.item)));
  items.item = {{scalars_.key_words(items.item).front(), items.item.only()},
                items.item.missing,
                scalars_.fault(items.item)};
  const Scalars pairs = first_of_each(collected(items, pair, -1), 2);
  Items again{
      .nest = {.steps = {{.level = depth_, .count = pairs.parts[1]}},
               .in_blocks = items.nest.in_blocks},
      .item = scalars_.of(item_type,
                        {scalars_.load_item(pair, pairs.parts[0], graph_.variable(depth_)).parts[1]}),
      .missing = pairs.missing};
  Scalars list = collected(again, item_type, -1);
  list.fault = pairs.fault;
  list.margin.unsure = unsure;
  return list;
}

// Sorting does not depend on `x`, so it is done once for all rows, or for all of a group.
Scalars Lowering::lookup(const Expr& expr) {
  const Items starts = items_of(expr[0], expr[0].is_closed());
  Scalars bands = collected(starts, Type::number(), -1);
  const Type& type = expr[2].type.item();
  const Scalars results = collected(items_of(expr[2], expr[2].is_closed()), type, -1);
  const Term made = graph_.call_several(Routine::MakeBands, {Kind::Int, Kind::Int}, bands.parts);
  std::vector<Term> shared{graph_.result(made, 0), graph_.result(made, 1), bands.parts[1],
                           results.parts[0], bands.fault};
  share_by_group(graph_, starts.nest, shared);
  const auto [sorted, firsts, length, address] =
      std::tie(shared[0], shared[1], shared[2], shared[3]);
  bands.fault = shared[4];

  const std::vector<Scalars> operands{bands, lower(expr[1])};
  const auto bands_up_to = [&](Term x) {
    return graph_.call(Routine::CountUpTo, Kind::Int, {sorted, length, x});
  };
  const Term reached = bands_up_to(operands[1].only());
  const Term nothing = graph_.apply(KernelOp::IntEqual, reached, graph_.integer(0));
  const auto item_in = [&](Term list) {
    return scalars_.load_item(type, graph_.select(nothing, graph_.input({}), list),
                            graph_.load(Kind::Int, firsts, reached));
  };
  Scalars result = item_in(address);
  if (!results.margin.low.empty())
    result.margin = {item_in(results.margin.low[0]).parts, item_in(results.margin.high[0]).parts};
  result.margin.unsure = results.margin.unsure;
  if (operands[1].margin.is_set() || bands.margin.is_set()) {
    // It is the same band with any luck if the same starts are reached.
    const Ends x = scalars_.ends(operands[1]);
    const Ends start = scalars_.ends(starts.item);
    const Term is_near =
        graph_.unless(math_.less(x.low, start.high), math_.less(x.high, start.low));
    result.margin.unsure = scalars_.any_of(scalars_.any_of(result.margin.unsure, bands.margin.unsure),
                                         finds(starts.nest, is_near));
  }
  result.missing = graph_.unless(result.missing, nothing);
  return scalars_.found(scalars_.spread(std::move(result), operands, false), nothing, expr.lenient);
}

Scalars Lowering::list_operation(const Expr& expr) {
  std::vector<Scalars> operands;
  Term value = nullptr;
  Margin margin;
  Term nothing = graph_.boolean(false);
  const auto numbers_in = [&](const Expr& list) { return present_items(list, list.is_closed()); };
  if (expr.op == Op::Rank) {
    const Items items = numbers_in(expr[1]);
    operands = {lower(expr[0]),
                shared_by_group(sorted(items, Type::number()), expr[1].type, items.nest)};
    const std::vector<Term>& list = operands[1].parts;
    const Term up_to =
        graph_.call(Routine::CountUpTo, Kind::Int, {list[0], list[1], operands[0].only()});
    value = math_.add(
        graph_.apply(KernelOp::ToFloat, graph_.apply(KernelOp::IntSubtract, list[1], up_to)),
        graph_.number(1));
    if (operands[0].margin.is_set() || operands[1].margin.is_set())
      margin = margin_of_rank(expr, operands[0]);
  } else if (expr.op == Op::Interpolate) {
    // Points are paired by position, so a missing one spreads instead of being left out.
    std::vector<Term> parts;
    for (size_t side = 0; side < 2; ++side) {
      Scalars list = collected(numbers_in(expr[side]), Type::number(), -1);
      if (expr[side].type.item().optional) {
        list.missing = graph_.either(list.missing, graph_.apply(KernelOp::IntLess, list.parts[1],
                                                                length_of(expr[side]).only()));
      }
      parts.insert(parts.end(), list.parts.begin(), list.parts.end());
      operands.push_back(std::move(list));
    }
    operands.push_back(lower(expr[2]));
    parts.push_back(operands.back().only());
    value = graph_.call(Routine::Interpolate, Kind::Float, std::move(parts));
    if (operands[1].margin.is_set() || operands[2].margin.is_set())
      margin = margin_of_curve(operands);
  } else if (const Expr& list = underlying(expr[0]);
             list.op == Op::Rows && model_.tables[list.table].is_grid()) {
    // Counting the rows of a grid must not store them.
    const bool filtered = kept_rows(list.table) != nullptr;
    if (filtered) {
      const Items rows = items_of(list, true);
      Scalars count = scalars_.of(expr.type, {count_of(rows)});
      if (rows.may_differ())
        count.margin = margin_of_count(items_of(list, true, {.possible = true}));
      return count;
    }
    operands = {length_of(list)};
  } else {
    operands = {length_of(list)};
    if (operands[0].margin.is_set())
      margin = margin_of_count(items_of(list, list.is_closed(), {.possible = true}));
  }
  if (value == nullptr) value = graph_.apply(KernelOp::ToFloat, operands[0].only());
  Scalars result = scalars_.of(expr.type, {value});
  result.margin = std::move(margin);
  result = scalars_.spread(std::move(result), operands, false);
  if (!expr.type.optional) nothing = std::exchange(result.missing, graph_.boolean(false));
  return scalars_.found(std::move(result), nothing, false);
}

}  // namespace tare::plan
