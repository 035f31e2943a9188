// Recognises `==`, `!=`, `<`, `in` and `or` among the conditions of a `where`.
#include "compiler/lower/filters.h"

#include <algorithm>

#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/overflow.h"
#include "compiler/lower/rows.h"
#include "compiler/model/build.h"
#include "support/values/tolerance.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

EqualitySide side_of(Lowering& context, const Scalars& value, Term word) {
  return {word, context.scalars.usable(value), context.scalars.fault(value)};
}

// Whether such a number is a fault depends on what it is compared with.
bool may_be_too_large(Lowering& context, const Expr& comparison) {
  return std::ranges::any_of(context.lower_operands(comparison), [](const Scalars& side) {
    return side.unbounded && !side.unbounded->overflowed->is_false();
  });
}

// Up to here the tolerance is too small to join a number to two whole ones.
bool is_small_whole(const Bounds& bounds) { return bounds.whole && bounds.magnitude() <= 0x1p45; }

// The small whole number that it equals, or a word that is none of them.
Term whole_key(Lowering& context, Term number) {
  Graph& graph = context.graph;
  if (is_small_whole(number->bounds)) return graph.apply(KernelOp::ToInt, number);
  const Term whole = graph.apply(KernelOp::RoundEven, number);
  const Term is_small =
      graph.apply(KernelOp::Less, context.math.abs(whole), graph.number(kLargestWhole));
  return graph.select(graph.both(is_small, context.math.equal(number, whole)),
                      graph.apply(KernelOp::ToInt, whole),
                      graph.integer(std::numeric_limits<Word>::max()));
}

std::optional<Equality> equality_of(Lowering& context, const Expr& condition) {
  const Type& type = condition[0].type;
  if (type.is(TypeKind::Dice)) return std::nullopt;
  const Scalars left = context.lower(condition[0]);
  const Scalars right = context.lower(condition[1]);
  const Bounds bounds = either_of(left.only()->bounds, right.only()->bounds);
  const bool has_small_side =
      is_small_whole(left.only()->bounds) || is_small_whole(right.only()->bounds);
  if (type.is(TypeKind::Number) && !bounds.whole &&
      (!has_small_side || may_be_too_large(context, condition)))
    return std::nullopt;
  const auto side = [&](const Scalars& value) {
    Term word = context.scalars.widened(value.only());
    if (value.is_number && !bounds.whole) {
      word = whole_key(context, word);
    } else if (value.is_number) {
      // Past `kLargestWhole`, numbers that differ in their bits may still be equal.
      word = bounds.magnitude() <= kLargestWhole
                 ? context.graph.apply(KernelOp::ToInt, word)
                 : context.graph.call(kernel::Routine::NumberKey, Kind::Int, {word});
    }
    return side_of(context, value, word);
  };
  Equality equality{side(left), side(right)};
  if (type.is(TypeKind::Row)) {
    const Table& table = context.model.tables[type.table];
    if (!table.is_grid()) {
      equality.domain = row_count(context, type.table).only();
    } else if (table.clauses.size() == 1) {
      equality.domain = length_of(context, *table.clauses.front().source).only();
    }
  }
  return equality;
}

std::optional<Comparison> comparison_of(Lowering& context, const Expr& condition) {
  const Op op = condition.op;
  const bool is_less = op == Op::Less || op == Op::LessEqual;
  const bool is_order = (is_less || op == Op::Greater || op == Op::GreaterEqual) &&
                        condition[0].type.is(TypeKind::Number);
  if ((!is_order && op != Op::NotEqual) || may_be_too_large(context, condition))
    return std::nullopt;
  if (op == Op::NotEqual) {
    const std::optional<Equality> sides = equality_of(context, condition);
    return sides ? std::optional(Comparison{Relation::Unequal, *sides}) : std::nullopt;
  }
  const Scalars lesser = context.lower(condition[is_less ? 0 : 1]);
  const Scalars greater = context.lower(condition[is_less ? 1 : 0]);
  return Comparison{
      op == Op::Less || op == Op::Greater ? Relation::Less : Relation::LessEqual,
      {side_of(context, lesser, lesser.only()), side_of(context, greater, greater.only())}};
}

// The list of `item` for each of `clause`, as words that a key can match.
Scalars keys_listed(Lowering& context, const Clause& clause, const ExprPtr& item) {
  const bool is_number = item->type.is(TypeKind::Number);
  if (item == clause.variable && !item->type.optional && !is_number &&
      !item->type.is(TypeKind::Bool))
    return context.lower(*clause.source);
  Items items = present_items(context, *context.keep(build::each({&clause, 1}, item)), false);
  const Term fault = context.scalars.fault(items.item);
  const Term value = items.item.only();
  items.item = context.scalars.of(
      Type::text(), {is_number ? whole_key(context, value) : context.scalars.widened(value)});
  items.item.fault = fault;
  return stored_list(context, items, Type::text(), -1);
}

// Notes it if the value is a row of a table, or the key of one.
void note_distinct(Lowering& context, const Expr& value, Membership& membership) {
  const bool is_key = value.op == Op::Column && context.model.tables[value.table].keys ==
                                                    std::vector{static_cast<int>(value.index)};
  const Expr& row = is_key ? value[0] : value;
  if (!row.type.is(TypeKind::Row) || row.type.optional ||
      context.model.tables[row.type.table].origin == Origin::Generated)
    return;
  membership.row = context.lower(row).only();
  membership.rows = row_count(context, row.type.table).only();
}

// `value in list` is checked as `any(value == item for item in list)`, inside what passes on the
// value's fault, or its being missing.
std::optional<Membership> membership_of(Lowering& context, const Expr& condition) {
  if (condition.op == Op::Require) {
    const Scalars required = context.lower(condition[1]);
    const bool is_met = required.only()->is_true() && required.fault->is_false();
    return is_met ? membership_of(context, condition[0]) : std::nullopt;
  }
  if (condition.op == Op::If && condition[0].op == Op::Present && condition[1].op == Op::Any) {
    const std::optional<Membership> found = membership_of(context, condition[1]);
    const bool is_same =
        found && context.scalars.holds(context.lower(condition[0])) == found->value.usable &&
        context.lower(condition[2]).missing->is_true();
    return is_same ? found : std::nullopt;
  }
  if (condition.op != Op::Any) return std::nullopt;
  const Expr& each = condition[0];
  if (each.op != Op::Each || each[3].op != Op::Equal || !build::is_true(each[2]) || each.draws ||
      is_unstored(underlying(context.model, each[1])) || each[1].type.runs != Runs::None)
    return std::nullopt;
  const bool item_is_left = each[3][0].reads(each[0]);
  const Expr& value = each[3][item_is_left ? 1 : 0];
  if (value.reads(each[0]) || value.type.is(TypeKind::Dice)) return std::nullopt;
  const Scalars wanted = context.lower(value);
  if (wanted.parts.size() != 1 || !context.scalars.fault(wanted)->is_false()) return std::nullopt;
  Term word = context.scalars.widened(wanted.only());
  if (wanted.is_number) {
    if (!is_small_whole(word->bounds)) return std::nullopt;
    word = context.graph.apply(KernelOp::ToInt, word);
  }
  const Scalars list =
      keys_listed(context, build::clause_of(each), each[3].operands[item_is_left ? 0 : 1]);
  Membership membership{side_of(context, wanted, word), side_of(context, list, list.parts[0]),
                        list.parts[1]};
  note_distinct(context, value, membership);
  return membership;
}

void add_alternatives(Lowering& context, const Expr& condition, std::vector<Step>& alternatives) {
  if (condition.op != Op::Or) return alternatives.push_back(filter_of(context, condition));
  for (const ExprPtr& operand : condition.operands)
    add_alternatives(context, *operand, alternatives);
}

}  // namespace

Step filter_of(Lowering& context, const Expr& condition) {
  const Scalars value = context.lower(condition);
  Step filter{.holds = context.scalars.holds(value),
              .fault = value.fault,
              .too_close = value.margin.unsure};
  if (filter.too_close != nullptr || !context.translation.options.rewrites) return filter;
  if (condition.op == Op::Equal) filter.equality = equality_of(context, condition);
  filter.comparison = comparison_of(context, condition);
  filter.membership = membership_of(context, condition);
  // Each side's loops are lowered again, which must not go on at every depth.
  if (condition.op == Op::Or && filter.fault->is_false() && filter.holds->loop_height <= 1)
    add_alternatives(context, condition, filter.alternatives);
  return filter;
}

}  // namespace tare::plan
