// Lowers a list that is only gone through, as loops and filters.
#include "compiler/lower/items.h"

#include <fmt/format.h>

#include <utility>

#include "compiler/lower/combinations.h"
#include "compiler/lower/draws.h"
#include "compiler/lower/filters.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/list_margins.h"
#include "compiler/lower/rows.h"
#include "compiler/lower/sims.h"
#include "compiler/lower/values.h"
#include "compiler/model/build.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

constexpr size_t kUnrolledItems = 16;

using KernelOp = kernel::Op;
using kernel::Fold;

// A variable that stands for a few items, each of which is a term already.
bool is_listed_variable(Lowering& context, const Expr& list) {
  if (list.op != Op::Variable) return false;
  const std::vector<Term> parts = context.lower(list).parts;
  return !words_listed_at(parts[0]).empty() && parts[1]->is(Form::Constant) &&
         parts[1]->value <= kMostNestedChoices;
}

}  // namespace

bool is_short_list(const Expr& list) {
  return list.op == Op::MakeList && !list.operands.empty() &&
         list.operands.size() <= kUnrolledItems;
}

Items present_items(Lowering& context, const Expr& list, bool in_blocks, Pass pass) {
  Graph& graph = context.graph;
  Items items = items_of(context, list, in_blocks, pass);
  // Another sample could leave this item missing, or supply it.
  if (const Term unsure = items.item.margin.unsure;
      unsure != nullptr && !items.item.missing->is_false())
    items.unsure = context.scalars.any_of(items.unsure, any_item_has(context, items.nest, unsure));
  const Term is_present = graph.negation(std::exchange(items.item.missing, graph.boolean(false)));
  items.nest.steps.push_back(
      {.holds = is_present, .fault = std::exchange(items.item.fault, graph.boolean(false))});
  return items;
}

Term count_of(Lowering& context, const Items& items) {
  return fold_over(
      context.graph, items.nest, Fold::Sum,
      context.math.undefined_if(context.scalars.fault(items.item), context.graph.number(1)));
}

Scalars shared_by_group(Lowering& context, Scalars value, const Type& type, const Nest& nest) {
  std::vector<Term> cells = context.scalars.cells(value, type);
  if (!share_by_group(context.graph, nest, cells)) return value;
  Scalars shared = context.scalars.from_cells(type, std::move(cells));
  shared.margin = std::move(value.margin);
  return shared;
}

Items items_of(Lowering& context, const Expr& list, bool in_blocks, Pass pass) {
  const Checkpoint checkpoint(context);
  context.used_guards = true;
  Items items{.nest = {.guards = context.site.guards,
                       .in_blocks = in_blocks,
                       .segments = context.site.segments},
              .pass = pass};
  add_items(context, items, list);
  if (context.translation.options.rewrites) {
    use_indexes(context.graph, items.nest);
    hoist_filters(items.nest);
  }
  return items;
}

void add_items(Lowering& context, Items& items, const Expr& list_or_name) {
  Graph& graph = context.graph;
  const Expr& list = underlying(context.model, list_or_name);
  if (list.binds_variable()) {
    const int first_level = context.site.depth;
    add_items(context, items, list[1]);
    add_filter(context, items,
               {.holds = graph.boolean(true), .fault = context.scalars.fault(items.item)});
    const Scopes::Mark outer = context.scopes.mark();
    Scalars variable = items.item;
    variable.fault = graph.boolean(false);
    context.bind(list[0], std::move(variable));
    if (const ExprPtr position = build::clause_of(list).position)
      context.bind(*position,
                   context.scalars.of(position->type, {item_number(context, first_level)}));
    add_filter(context, items, list[2]);
    if (list.op == Op::EachOf) {
      add_items(context, items, list[3]);
    } else {
      items.item = context.lower(list[3]);
    }
    context.scopes.return_to(outer);
  } else if (list.op == Op::Convert && list[0].type.is(TypeKind::List)) {
    add_items(context, items, list[0]);
    const Type& from = list[0].type.item();
    const Type& to = list.type.item();
    if (to.is(TypeKind::List) && from.is(TypeKind::List)) {
      const ExprPtr inner = context.keep(make({.op = Op::Variable, .type = from}));
      const Checkpoint checkpoint(context);
      context.bind(*inner, items.item);
      items.item = context.lower(*context.keep(make(Op::Convert, to, list.span, {inner})));
    } else {
      items.item = convert(context, items.item, from, to);
    }
  } else if (list.type.runs != Runs::None) {
    add_runs(context, items, list);
  } else if (list.op == Op::Rows && context.model.tables[list.table].is_grid()) {
    add_grid_items(context, items, list.table);
  } else if (items.pass.possible && list.op == Op::Let &&
             lower_let(context, list.index).margin.unsure != nullptr) {
    // The stored list lacks the items that another sample would give.
    const Scopes::Mark outer = context.scopes.mark();
    context.scopes.return_to_top();
    add_items(context, items, *context.model.lets[list.index].formula);
    context.scopes.return_to(outer);
  } else if (list.op != Op::Combinations || !add_nested_choices(context, items, list)) {
    add_loop(context, items, length_of(context, list),
             {.unrolled = is_short_list(list) || is_listed_variable(context, list),
              .unbounded = list.op == Op::Range || list.op == Op::Combinations});
    items.item = item_at(context, list, graph.variable(context.site.depth - 1));
  }
}

void add_loop(Lowering& context, Items& items, const Scalars& length, Step loop) {
  if (context.site.depth >= limits::kLoopDepth) {
    throw Error(error(
        fmt::format("a formula has more than {} `for`s inside each other, counting those of the "
                    "columns that it reads, which is the limit",
                    limits::kLoopDepth)));
  }
  if (items.missing == nullptr) items.missing = length.missing;
  if (const Term unsure = length.margin.unsure)
    items.unsure = context.scalars.any_of(items.unsure, any_item_has(context, items.nest, unsure));
  add_filter(context, items, {.holds = context.scalars.usable(length), .fault = length.fault});
  if (context.site.depth == 0)
    context.site.segments = length.only()->is_closed() ? length.only() : nullptr;
  loop.level = context.site.depth++;
  loop.count = length.only();
  items.nest.steps.push_back(loop);
  // Keeps a read of an unfinished cell inside the loop, which may have no turns.
  if (context.cycle >= 0)
    context.site.guards.push_back(
        context.graph.apply(KernelOp::IntLess, context.graph.variable(loop.level), loop.count));
}

void add_filter(Lowering& context, Items& items, const Expr& condition) {
  if (condition.op == Op::And || condition.op == Op::Named) {
    for (const ExprPtr& operand : condition.operands) add_filter(context, items, *operand);
    return;
  }
  add_filter(context, items, filter_of(context, condition));
}

void add_filter(Lowering& context, Items& items, Step filter) {
  if (filter.too_close != nullptr) {
    items.doubted = context.scalars.any_of(items.doubted, filter.too_close);

    if (items.pass.possible) filter.holds = context.graph.either(filter.holds, filter.too_close);
  }
  if (filter.holds->is_true() && filter.fault->is_false() && filter.too_close == nullptr) return;
  if (!filter.holds->is_true()) context.site.guards.push_back(filter.holds);
  items.nest.steps.push_back(std::move(filter));
}

}  // namespace tare::plan
