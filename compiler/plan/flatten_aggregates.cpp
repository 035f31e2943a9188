// Flattens what is worked out from a whole list.
#include "compiler/model/build.h"
#include "compiler/plan/flattener.h"
#include "compiler/plan/layout.h"
#include "compiler/plan/overflow.h"

namespace tare::plan {

using KernelOp = kernel::Op;
using kernel::Fold;
using kernel::Routine;

Flattener::Items Flattener::present_items(const Expr& list, bool in_blocks) {
  Items items = items_of(list, in_blocks);
  const Term is_present = graph_.negation(std::exchange(items.item.missing, graph_.boolean(false)));
  items.nest.steps.push_back(
      {.holds = is_present, .fault = std::exchange(items.item.fault, graph_.boolean(false))});
  return items;
}

Term Flattener::count_of(const Items& items) {
  return fold_over(graph_, items.nest, Fold::Sum,
                   math_.undefined_if(flats_.fault(items.item), graph_.number(1)));
}

Flat Flattener::aggregate(const Expr& expr) {
  const Op source = underlying(expr[0]).op;
  if (expr.op == Op::Count && (source == Op::Rows || source == Op::Range))
    return list_operation(expr);

  const Items items = present_items(expr[0], expr[0].is_closed());
  const Type item_type = expr[0].type.item().never_missing();
  const Term value = items.item.only();
  const Term item_margin = items.item.is_number ? items.item.margin : nullptr;
  const auto fold = [&](Fold kind, Term term) {
    return kind == Fold::Sum || kind == Fold::Product
               ? Overflow(graph_).total(items.nest, kind, term)
               : fold_over(graph_, items.nest, kind, term);
  };
  const auto number = [&](Term term, Term margin = nullptr) {
    Flat result = flats_.of(expr.type, {term});
    result.missing = items.missing;
    result.margin = margin;
    return result;
  };
  const auto of_something = [&](Term term, Term margin = nullptr) {
    const Term nothing = graph_.apply(KernelOp::Equal, count_of(items), graph_.number(0));
    return flats_.found(number(term, margin), nothing, expr.lenient);
  };
  const auto mean = [&](Term term) {
    if (items.weight == nullptr) return math_.divide(fold(Fold::Sum, term), count_of(items));
    return math_.divide(fold(Fold::Sum, math_.multiply(term, items.weight)),
                        fold(Fold::Sum, items.weight));
  };
  const auto fold_margins = [&](Fold kind) {
    return item_margin == nullptr ? nullptr : fold(kind, item_margin);
  };
  const bool is_sampled = expr[0].type.runs == Runs::Sampled;

  switch (expr.op) {
    case Op::Sum:
      return number(fold(Fold::Sum, value), fold_margins(Fold::Sum));
    case Op::Product:
      return number(fold(Fold::Product, value));
    case Op::Count:
      return number(count_of(items));
    case Op::Mean:
      if (is_sampled) return of_something(mean(value), margin_of_mean(items, value));
      return of_something(mean(value), item_margin == nullptr ? nullptr : mean(item_margin));
    case Op::Margin: {
      const Term score = value->kind == Kind::Bool
                             ? graph_.select(value, graph_.number(1), graph_.number(0))
                             : value;
      return of_something(
          is_sampled ? margin_of_mean(items, score)
                     : math_.undefined_if(math_.is_nan(count_of(items)), graph_.number(0)));
    }
    case Op::Least:
      return of_something(fold(Fold::Min, value), fold_margins(Fold::Max));
    case Op::Greatest:
      return of_something(fold(Fold::Max, value), fold_margins(Fold::Max));
    case Op::Variance: {
      const Term deviation = math_.subtract(value, mean(value));
      const Term variance = mean(math_.multiply(deviation, deviation));
      return shared_by_group(
          of_something(math_.undefined_if(graph_.negation(math_.is_finite(variance)), variance)),
          expr.type, items.nest);
    }
    case Op::Percentile:
      return shared_by_group(percentile(expr, items), expr.type, items.nest);
    case Op::Sort:
      return shared_by_group(sorted(items, item_type), expr.type, items.nest);
    default:
      return shared_by_group(distinct(items, item_type), expr.type, items.nest);
  }
}

Flat Flattener::percentile(const Expr& expr, Items items) {
  Type item_type = Type::number();
  if (items.weight != nullptr) {
    item_type = Type::record({"value", "weight"}, {item_type, item_type});
    items.item = {{items.item.only(), items.weight}, items.item.missing, flats_.fault(items.item)};
  }
  const std::vector<Flat> operands{collected(items, item_type, -1), flatten(expr[1])};
  const std::vector<Term>& list = operands[0].parts;
  const Routine routine =
      items.weight != nullptr ? Routine::WeightedPercentile : Routine::Percentile;
  const Flat result = flats_.of(
      expr.type, {graph_.call(routine, Kind::Float, {list[0], list[1], operands[1].only()})});
  const Term nothing = graph_.apply(KernelOp::IntEqual, list[1], graph_.integer(0));
  return flats_.found(flats_.spread(result, operands, false), nothing, expr.lenient);
}

Flat Flattener::shared_by_group(Flat value, const Type& type, const Nest& nest) {
  std::vector<Term> cells = flats_.cells(value, type);
  return share_by_group(graph_, nest, cells) ? flats_.from_cells(type, std::move(cells))
                                             : std::move(value);
}

Flat Flattener::quantifier(const Expr& expr) {
  // As a filter, the test can use an index: `any(w.owner == self for w in weapons)`.
  const Expr& list = underlying(expr[0]);
  Clause clause = list.op == Op::Each ? build::clause_of(list) : build::over(expr.operands[0]);
  ExprPtr test = list.op == Op::Each ? list.operands[3] : clause.variable;
  if (expr.op == Op::All) test = build::negation(test);
  clause.filter = build::both(clause.filter, test);
  const Items items = items_of(*made_.emplace_back(build::each({&clause, 1}, build::boolean(true))),
                               expr.is_closed());
  const Term count = count_of(items);
  const Term none = graph_.apply(KernelOp::Equal, count, graph_.number(0));
  Flat result{
      {expr.op == Op::All ? none : graph_.negation(none)}, items.missing, math_.is_nan(count)};
  result.margin = closeness_of_finding(items.nest);
  return result;
}

Flat Flattener::sorted(const Items& items, const Type& item_type) {
  Flat list = collected(items, item_type, -1);
  Routine routine = Routine::SortInts;
  if (item_type.is(TypeKind::Number)) routine = Routine::SortNumbers;
  if (item_type.is(TypeKind::Text)) routine = Routine::SortTexts;
  list.parts[0] = graph_.call(routine, Kind::Int, list.parts);
  return list;
}

Flat Flattener::distinct(Items items, const Type& item_type) {
  const auto first_of_each = [&](Flat list, Word stride) {
    const Term call = graph_.call_several(
        Routine::Distinct, {Kind::Int, Kind::Int},
        {list.parts[0], list.parts[1], graph_.integer(stride), graph_.integer(1)});
    list.parts = {graph_.result(call, 0), graph_.result(call, 1)};
    return list;
  };
  if (!item_type.is(TypeKind::Number)) return first_of_each(collected(items, item_type, -1), 1);

  // A number goes in behind its key, and is then taken out again.
  const Type pair = Type::record({"key", "value"}, {Type::text(), item_type});
  items.item = {{flats_.key_words(items.item).front(), items.item.only()},
                items.item.missing,
                flats_.fault(items.item)};
  const Flat pairs = first_of_each(collected(items, pair, -1), 2);
  Items again{
      .nest = {.steps = {{.level = depth_, .count = pairs.parts[1]}},
               .in_blocks = items.nest.in_blocks},
      .item = flats_.of(item_type,
                        {flats_.load_item(pair, pairs.parts[0], graph_.variable(depth_)).parts[1]}),
      .missing = pairs.missing};
  Flat list = collected(again, item_type, -1);
  list.fault = pairs.fault;
  return list;
}

// Sorting does not depend on `x`, so it is done once for all rows, or for all of a group.
Flat Flattener::lookup(const Expr& expr) {
  const Items starts = items_of(expr[0], expr[0].is_closed());
  Flat bands = collected(starts, Type::number(), -1);
  const Type& type = expr[2].type.item();
  const Flat results = collected(items_of(expr[2], expr[2].is_closed()), type, -1);
  const Term made = graph_.call_several(Routine::MakeBands, {Kind::Int, Kind::Int}, bands.parts);
  std::vector<Term> shared{graph_.result(made, 0), graph_.result(made, 1), bands.parts[1],
                           results.parts[0], bands.fault};
  share_by_group(graph_, starts.nest, shared);
  const auto [sorted, firsts, length, address] =
      std::tie(shared[0], shared[1], shared[2], shared[3]);
  bands.fault = shared[4];

  const std::vector<Flat> operands{bands, flatten(expr[1])};
  const Term reached =
      graph_.call(Routine::CountUpTo, Kind::Int, {sorted, length, operands[1].only()});
  const Term nothing = graph_.apply(KernelOp::IntEqual, reached, graph_.integer(0));
  Flat result = flats_.load_item(type, graph_.select(nothing, graph_.input({}), address),
                                 graph_.load(Kind::Int, firsts, reached));
  result.missing = graph_.unless(result.missing, nothing);
  return flats_.found(flats_.spread(std::move(result), operands, false), nothing, expr.lenient);
}

Flat Flattener::list_operation(const Expr& expr) {
  std::vector<Flat> operands;
  Term value = nullptr;
  Term nothing = graph_.boolean(false);
  const auto numbers_in = [&](const Expr& list) { return present_items(list, list.is_closed()); };
  if (expr.op == Op::Rank) {
    const Items items = numbers_in(expr[1]);
    operands = {flatten(expr[0]),
                shared_by_group(sorted(items, Type::number()), expr[1].type, items.nest)};
    const std::vector<Term>& list = operands[1].parts;
    const Term up_to =
        graph_.call(Routine::CountUpTo, Kind::Int, {list[0], list[1], operands[0].only()});
    value = math_.add(
        graph_.apply(KernelOp::ToFloat, graph_.apply(KernelOp::IntSubtract, list[1], up_to)),
        graph_.number(1));
  } else if (expr.op == Op::Interpolate) {
    // Points are paired by position, so a missing one spreads instead of being left out.
    std::vector<Term> parts;
    for (size_t side = 0; side < 2; ++side) {
      Flat list = collected(numbers_in(expr[side]), Type::number(), -1);
      if (expr[side].type.item().optional) {
        list.missing = graph_.either(list.missing, graph_.apply(KernelOp::IntLess, list.parts[1],
                                                                length_of(expr[side]).only()));
      }
      parts.insert(parts.end(), list.parts.begin(), list.parts.end());
      operands.push_back(std::move(list));
    }
    operands.push_back(flatten(expr[2]));
    parts.push_back(operands.back().only());
    value = graph_.call(Routine::Interpolate, Kind::Float, std::move(parts));
  } else if (const Expr& list = underlying(expr[0]);
             list.op == Op::Rows && model_.tables[list.table].is_grid()) {
    // Counting the rows of a grid must not store them.
    const bool filtered = kept_rows(list.table) != nullptr;
    if (filtered) return flats_.of(expr.type, {count_of(items_of(list, true))});
    operands = {length_of(list)};
  } else {
    operands = {length_of(list)};
  }
  if (value == nullptr) value = graph_.apply(KernelOp::ToFloat, operands[0].only());
  Flat result = flats_.spread(flats_.of(expr.type, {value}), operands, false);
  if (!expr.type.optional) nothing = std::exchange(result.missing, graph_.boolean(false));
  return flats_.found(std::move(result), nothing, false);
}

}  // namespace tare::plan
