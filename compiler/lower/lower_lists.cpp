// Lowers lists: as loops where they are only gone through, and in memory where they must be.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "compiler/model/build.h"
#include "support/values/tolerance.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

// A list this short is written out item by item, and never put in memory.
constexpr size_t kUnrolledItems = 16;

bool is_short_list(const Expr& list) {
  return list.op == Op::MakeList && !list.operands.empty() &&
         list.operands.size() <= kUnrolledItems;
}

}  // namespace

Lowering::Items Lowering::items_of(const Expr& list, bool in_blocks, Pass pass) {
  const Checkpoint checkpoint(*this);
  used_guards_ = true;
  Items items{.nest = {.guards = guards_, .in_blocks = in_blocks, .segments = segments_},
              .pass = pass};
  extend(items, list);
  if (translation_.options.rewrites) use_indexes(graph_, items.nest);
  return items;
}

// Leaves the new loops open, for what comes after them.
void Lowering::extend(Items& items, const Expr& list_or_name) {
  const Expr& list = underlying(list_or_name);
  if (list.binds_variable()) {
    const int first_level = depth_;
    extend(items, list[1]);
    add_filter(items, {.holds = graph_.boolean(true), .fault = scalars_.fault(items.item)});
    Scope* const outer = scope_;
    Scalars variable = items.item;
    variable.fault = graph_.boolean(false);
    bind(list[0], std::move(variable));
    if (const ExprPtr position = build::clause_of(list).position)
      bind(*position, scalars_.of(position->type, {item_number(first_level)}));
    add_filter(items, list[2]);
    if (list.op == Op::EachOf) {
      extend(items, list[3]);
    } else {
      items.item = lower(list[3]);
    }
    scope_ = outer;
  } else if (list.op == Op::Convert && list[0].type.is(TypeKind::List)) {
    extend(items, list[0]);
    const Type& from = list[0].type.item();
    const Type& to = list.type.item();
    if (to.is(TypeKind::List) && from.is(TypeKind::List)) {
      const ExprPtr inner = made_.emplace_back(make({.op = Op::Variable, .type = from}));
      const Checkpoint checkpoint(*this);
      bind(*inner, items.item);
      items.item = lower(*made_.emplace_back(make(Op::Convert, to, list.span, {inner})));
    } else {
      items.item = convert(items.item, from, to);
    }
  } else if (list.type.runs != Runs::None) {
    extend_runs(items, list);
  } else if (list.op == Op::Rows && model_.tables[list.table].is_grid()) {
    extend_grid(items, list.table);
  } else if (items.pass.possible && list.op == Op::Let &&
             let(list.index).margin.unsure != nullptr) {
    // The stored list lacks the items that other luck would give.
    Scope* const outer = std::exchange(scope_, &scopes_.front());
    extend(items, *model_.lets[list.index].formula);
    scope_ = outer;
  } else {
    add_loop(items, length_of(list),
             {.unrolled = is_short_list(list), .unbounded = list.op == Op::Range});
    items.item = item_at(list, graph_.variable(depth_ - 1));
  }
}

void Lowering::add_loop(Items& items, const Scalars& length, Step loop) {
  if (depth_ >= limits::kLoopDepth) {
    throw Error(error(
        fmt::format("a formula has more than {} `for`s inside each other, counting those of the "
                    "columns that it reads, which is the limit",
                    limits::kLoopDepth)));
  }
  if (items.missing == nullptr) items.missing = length.missing;
  if (const Term unsure = length.margin.unsure)
    items.unsure = scalars_.any_of(items.unsure, finds(items.nest, unsure));
  add_filter(items, {.holds = scalars_.usable(length), .fault = length.fault});
  if (depth_ == 0) segments_ = length.only()->is_closed() ? length.only() : nullptr;
  loop.level = depth_++;
  loop.count = length.only();
  items.nest.steps.push_back(loop);
  // Keeps a read of an unfinished cell inside the loop, which may have no turns.
  if (cycle_ >= 0)
    guards_.push_back(graph_.apply(KernelOp::IntLess, graph_.variable(loop.level), loop.count));
}

void Lowering::add_filter(Items& items, const Expr& condition) {
  if (condition.op == Op::And || condition.op == Op::Named) {
    for (const ExprPtr& operand : condition.operands) add_filter(items, *operand);
    return;
  }
  const Scalars value = lower(condition);
  add_filter(items, {.holds = holds(value),
                     .fault = value.fault,
                     .equality = equality_of(condition),
                     .too_close = value.margin.unsure});
}

void Lowering::add_filter(Items& items, Step filter) {
  if (filter.too_close != nullptr) {
    items.doubted = scalars_.any_of(items.doubted, filter.too_close);
    filter.equality.reset();
    if (items.pass.possible) filter.holds = graph_.either(filter.holds, filter.too_close);
  }
  if (filter.holds->is_true() && filter.fault->is_false() && filter.too_close == nullptr) return;
  if (!filter.holds->is_true()) guards_.push_back(filter.holds);
  items.nest.steps.push_back(std::move(filter));
}

std::optional<Equality> Lowering::equality_of(const Expr& condition) {
  if (condition.op != Op::Equal || condition[0].type.is(TypeKind::Dice)) return std::nullopt;
  const Type& type = condition[0].type;
  const Scalars left = lower(condition[0]);
  const Scalars right = lower(condition[1]);
  const Bounds bounds = either_of(left.only()->bounds, right.only()->bounds);
  if (type.is(TypeKind::Number) && !bounds.whole) return std::nullopt;
  const auto side = [&](const Scalars& value) {
    Term word = scalars_.widened(value.only());
    if (value.is_number) {
      // Past `kLargestWhole`, numbers that differ in their bits may still be equal.
      word = bounds.magnitude() <= kLargestWhole
                 ? graph_.apply(KernelOp::ToInt, word)
                 : graph_.call(kernel::Routine::NumberKey, Kind::Int, {word});
    }
    return EqualitySide{word, scalars_.usable(value), scalars_.fault(value)};
  };
  Equality equality{side(left), side(right)};
  if (type.is(TypeKind::Row)) {
    const Table& table = model_.tables[type.table];
    if (!table.is_grid()) {
      equality.domain = row_count(type.table).only();
    } else if (table.clauses.size() == 1) {
      equality.domain = length_of(*table.clauses.front().source).only();
    }
  }
  return equality;
}

// Looks through names, but not at the cost of working out a `let` again.
const Expr& Lowering::underlying(const Expr& list) const {
  if (list.op == Op::Named) return underlying(list[0]);
  if (list.op == Op::Convert && same_values(list.type, list[0].type)) return underlying(list[0]);
  if (list.op != Op::Let) return list;
  const Expr& defined = underlying(*model_.lets[list.index].formula);
  return defined.op == Op::Range || defined.op == Op::Rows ? defined : list;
}

// Its one part is an int.
Scalars Lowering::length_of(const Expr& list_or_name) {
  const Expr& list = underlying(list_or_name);
  if (list.op == Op::Rows) return row_count(list.table);
  if (list.op == Op::Range) return range_length(list);
  Scalars length = lower(list);
  length.parts = {length.parts[1]};
  length.margin = {.unsure = is_short_list(list) ? nullptr : length.margin.unsure};
  return length;
}

// `index` is from 0, and is inside the list unless that is empty, when it is 0.
Scalars Lowering::item_at(const Expr& list_or_name, Term index) {
  const Expr& list = underlying(list_or_name);
  const Type& type = list.type.item();
  if (list.op == Op::Rows) return scalars_.of(type, {row_at(list.table, index)});
  if (list.op == Op::Range) {
    const Term first = math_.snapped(KernelOp::Ceil, lower(list[0]).only());
    const Term last = math_.snapped(KernelOp::Floor, lower(list[1]).only());
    const Term value = math_.add(first, graph_.apply(KernelOp::ToFloat, index));
    // This changes no item, but tells later operations how large one can be.
    return scalars_.of(type,
                     {last->is(Form::Constant) ? graph_.apply(KernelOp::Min, value, last) : value});
  }
  if (is_short_list(list)) {
    Scalars picked = lower(list[0]);
    for (Word at = 1; at < std::ssize(list.operands); ++at) {
      picked = scalars_.select(graph_.apply(KernelOp::IntEqual, index, graph_.integer(at)),
                             lower(list[at]), picked);
    }
    return picked;
  }
  const Scalars whole = lower(list);
  const auto item_in = [&](const std::vector<Term>& parts) {
    const Term is_empty = graph_.apply(KernelOp::IntEqual, parts[1], graph_.integer(0));
    return scalars_.load_item(type, graph_.select(is_empty, graph_.input({}), parts[0]), index);
  };
  Scalars item = item_in(whole.parts);
  if (!whole.margin.low.empty())
    item.margin = {item_in(whole.margin.low).parts, item_in(whole.margin.high).parts};
  return item;
}

Scalars Lowering::range_length(const Expr& range) {
  const std::vector<Scalars> ends = lower_operands(range);
  const Term first = math_.snapped(KernelOp::Ceil, ends[0].only());
  const Term span =
      graph_.apply(KernelOp::Subtract, math_.snapped(KernelOp::Floor, ends[1].only()), first);
  const Term count = math_.add(span, graph_.number(1));
  const Term fits = graph_.apply(KernelOp::LessEqual, count, graph_.number(limits::kRows));
  const Term length =
      graph_.select(fits, graph_.apply(KernelOp::Max, count, graph_.number(0)), graph_.number(0));
  const Scalars result = scalars_.of(range.type, {graph_.apply(KernelOp::ToInt, length)});
  return scalars_.found(scalars_.spread(result, ends, false), graph_.negation(fits), false);
}

Scalars Lowering::make_list(const Expr& expr) {
  Scalars list = scalars_.of(expr.type, {graph_.integer(0), graph_.integer(std::ssize(expr.operands))});
  std::vector<Scalars> items = lower_operands(expr);
  const auto address_of = [&](const auto& parts_of) {
    std::vector<Term> words;
    for (const Scalars& one : items) {
      words.insert(words.end(), parts_of(one).begin(), parts_of(one).end());
      if (expr.type.item().optional) words.push_back(one.missing);
    }
    return words.empty() ? graph_.integer(0)
                         : graph_.call(kernel::Routine::MakeList, Kind::Int, std::move(words));
  };
  bool has_bounds = false;
  for (Scalars& one : items) {
    list.fault = graph_.either(list.fault, scalars_.fault(one));
    if (one.is_number && one.margin.is_set()) one.margin = scalars_.between(scalars_.ends(one));
    list.margin.unsure = scalars_.any_of(list.margin.unsure, one.margin.unsure);
    has_bounds = has_bounds || !one.margin.low.empty();
  }
  list.parts[0] = address_of(std::mem_fn(&Scalars::parts));
  if (has_bounds) {
    list.margin.low = {address_of(std::mem_fn(&Scalars::lows)), list.parts[1]};
    list.margin.high = {address_of(std::mem_fn(&Scalars::highs)), list.parts[1]};
  }
  return list;
}

// A negative `limit` is none.
Scalars Lowering::collected(const Items& items, const Type& item_type, Word limit) {
  Scalars list = stored(items, item_type, limit);
  list.margin = margin_of_list(items, item_type, limit);
  return list;
}

// The same with no margin.
Scalars Lowering::stored(const Items& items, const Type& item_type, Word limit) {
  CollectedItem item{scalars_.words(items.item, item_type), scalars_.fault(items.item),
                     holds_lists(item_type)};
  for (Term& word : item.words) word = scalars_.widened(word);
  const Collected list = collect_over(graph_, items.nest, item, limit < 0 ? kNoLimit : limit);
  return {{list.address, list.length}, items.missing, list.fault};
}

Scalars Lowering::item(const Expr& expr) {
  const std::vector<Scalars> operands{length_of(expr[0]), lower(expr[1])};
  const Term position = operands[1].only();
  const Term index =
      graph_.apply(KernelOp::IntSubtract,
                   graph_.apply(KernelOp::ToInt, graph_.apply(KernelOp::RoundEven, position)),
                   graph_.integer(1));
  const Term inside =
      graph_.both(math_.is_whole(position),
                  graph_.both(graph_.apply(KernelOp::IntLess, graph_.integer(-1), index),
                              graph_.apply(KernelOp::IntLess, index, operands[0].only())));
  Scalars result = item_at(expr[0], graph_.select(inside, index, graph_.integer(0)));
  result.missing = graph_.both(result.missing, inside);
  for (const Scalars& operand : operands) result = scalars_.picked_by(std::move(result), operand);
  return scalars_.found(scalars_.spread(std::move(result), operands, false), graph_.negation(inside),
                      expr.lenient);
}

}  // namespace tare::plan
