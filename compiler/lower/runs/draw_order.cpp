// Follows draws through the graph of a sim's formulas.
#include "compiler/lower/runs/draw_order.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"

namespace tare::plan {
namespace {

bool is_draw(const Expr& part) { return family_of(part.op) == Family::Draw; }

const ExprPtr& unnamed(const ExprPtr& part) {
  return part->op == Op::Named ? unnamed(part->operands[0]) : part;
}

bool is_drawn_list(const ExprPtr& list) { return list->draws && unnamed(list)->binds_variable(); }

// Its own draws would need the position of each item, which a list that is not made does not have.
bool takes_items_as_drawn(const Expr& each) {
  return is_drawn_list(each.operands[1]) && !each[2].draws && !each[3].draws;
}

using Visit = std::function<ExprPtr(const ExprPtr& item, const ExprPtr& total)>;

ExprPtr folded_by_turns(const ExprPtr& list, const ExprPtr& initial, const Visit& visit) {
  const ExprPtr carried = build::variable("", initial->type);
  if (!is_drawn_list(list)) {
    const Clause clause = build::over(list);
    return build::repeat(clause, carried, initial, visit(clause.variable, carried));
  }
  const Expr& each = *unnamed(list);
  const Clause clause = build::clause_of(each);
  const auto turn = [&](const ExprPtr& item, const ExprPtr& total) {
    Rewriter for_item;
    if (item != clause.variable) for_item.replace(clause.variable, item);
    const ExprPtr inner = for_item(each.operands[3]);
    ExprPtr next =
        each.op == Op::EachOf ? folded_by_turns(inner, total, visit) : visit(inner, total);
    if (build::is_true(*clause.filter)) return next;
    return build::choose(build::fallback(for_item(clause.filter), build::boolean(false)), next,
                         total);
  };
  if (takes_items_as_drawn(each)) return folded_by_turns(clause.source, initial, turn);
  return build::repeat(clause, carried, initial, turn(clause.variable, carried));
}

}  // namespace

void add_draws(const Expr& formula, Draws& draws, const Expr* apart) {
  std::unordered_set<const Expr*> seen;
  for (std::vector<const Expr*> left{&formula}; !left.empty();) {
    const Expr* part = left.back();
    left.pop_back();
    if (!part->draws || part == apart || !seen.insert(part).second) continue;
    if (is_draw(*part)) draws.insert(part);
    for (const ExprPtr& operand : part->operands) left.push_back(operand.get());
  }
}

DrawOrder::DrawOrder(std::span<const ExprPtr> formulas) : formulas_(formulas) {
  for (const ExprPtr& formula : formulas)
    in_scope_.insert(formula->free_variables.begin(), formula->free_variables.end());
  for (const ExprPtr& formula : formulas) add_units(formula);
}

bool DrawOrder::is_in_scope(const Expr& part) const {
  return std::ranges::all_of(part.free_variables,
                             [&](const Expr* free) { return in_scope_.contains(free); });
}

void DrawOrder::add_units(const ExprPtr& part) {
  if (!part->draws || !seen_.insert(part.get()).second) return;
  const std::span<const ExprPtr> operands = part->operands;
  const Op op = part->op;
  if (op == Op::If || op == Op::And || op == Op::Or || op == Op::Fallback || op == Op::Require) {
    add_units(operands[0]);
    if (std::ranges::none_of(operands.subspan(1), &Expr::draws)) return;
  } else if (can_go_by_turns(*part)) {
    add_units_before_items(operands[0]);
  } else if (op == Op::Repeat || part->binds_variable()) {
    for (const ExprPtr& operand : operands) add_units_before_turns(operand);
  } else if (op != Op::Sequence) {
    for (const ExprPtr& operand : operands) add_units(operand);
    if (!is_draw(*part)) return;
  }
  units_.push_back(part);
}

void DrawOrder::add_units_before_turns(const ExprPtr& part) {
  if (is_in_scope(*part)) return add_units(part);
  if (!part->draws || !seen_.insert(part.get()).second) return;
  for (const ExprPtr& operand : part->operands) add_units_before_turns(operand);
}

void DrawOrder::add_units_before_items(const ExprPtr& list) {
  const Expr& each = *unnamed(list);
  const ExprPtr& item = each.operands[3];
  takes_items_as_drawn(each) ? add_units_before_items(each.operands[1])
                             : add_units_before_turns(each.operands[1]);
  add_units_before_turns(each.operands[2]);
  add_units_before_turns(item);
}

bool DrawOrder::is_apart(const Expr& unit) const {
  Draws own;
  Draws others;
  add_draws(unit, own);
  for (const ExprPtr& formula : formulas_) add_draws(*formula, others, &unit);
  return std::ranges::none_of(own, [&](const Expr* draw) { return others.contains(draw); });
}

DrawOrder::Mix DrawOrder::mix_of(const Expr& part, const Draws& drawn) {
  if (!part.draws) return {};
  if (const auto known = mixes_.find(&part); known != mixes_.end()) return known->second;
  Mix mix;
  if (is_draw(part)) mix = {drawn.contains(&part), !drawn.contains(&part), !is_in_scope(part)};
  for (const ExprPtr& operand : part.operands) {
    const Mix inner = mix_of(*operand, drawn);
    mix = {mix.drawn || inner.drawn, mix.waiting || inner.waiting, mix.in_loop || inner.in_loop};
  }
  return mixes_[&part] = mix;
}

bool DrawOrder::add_settled(const ExprPtr& part, const Draws& drawn,
                            std::vector<ExprPtr>& settled) {
  const Mix mix = mix_of(*part, drawn);
  if (!mix.drawn || !seen_.insert(part.get()).second) return true;
  // States that hold a list seldom merge, so its items are held instead where they can be.
  const bool can_be_held =
      is_in_scope(*part) && !part->writes && (!part->type.is(TypeKind::List) || mix.in_loop);
  if (can_be_held && !mix.waiting) {
    settled.push_back(part);
    return true;
  }
  return !drawn.contains(part.get()) &&
         std::ranges::all_of(part->operands, [&](const ExprPtr& operand) {
           return add_settled(operand, drawn, settled);
         });
}

std::vector<ExprPtr> DrawOrder::settled_by(const Draws& drawn) {
  seen_.clear();
  mixes_.clear();
  std::vector<ExprPtr> settled;
  for (const ExprPtr& formula : formulas_) {
    if (!add_settled(formula, drawn, settled)) return {};
  }
  return settled;
}

bool can_go_by_turns(const Expr& aggregate) {
  constexpr std::array kOps = {Op::Sum,   Op::Product,  Op::Count, Op::Mean,
                               Op::Least, Op::Greatest, Op::Any,   Op::All};
  return std::ranges::count(kOps, aggregate.op) > 0 && is_drawn_list(aggregate.operands[0]) &&
         !aggregate[0].type.optional;
}

ExprPtr by_turns(const Expr& aggregate) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  const Op op = aggregate.op;
  const ExprPtr zero = build::number(0);
  const ExprPtr one = build::number(1);
  const bool is_test = op == Op::Any || op == Op::All;
  const ExprPtr first = is_test ? build::boolean(op == Op::All)
                                : build::number(op == Op::Least      ? kEndless
                                                : op == Op::Greatest ? -kEndless
                                                : op == Op::Product  ? 1
                                                                     : 0);
  const Op combines = op == Op::Least      ? Op::Min
                      : op == Op::Greatest ? Op::Max
                      : op == Op::Product  ? Op::Multiply
                                           : Op::Add;
  const bool needs_items = trait_of(op) == Trait::MayFindNothing;
  // The total, and the number of items as far as it matters.
  const ExprPtr last = folded_by_turns(
      aggregate.operands[0], build::record({"", ""}, {first, zero}),
      [&](const ExprPtr& item, const ExprPtr& now) {
        const ExprPtr total = build::field(now, 0);
        const ExprPtr value =
            op == Op::Count ? one : build::convert(item, item->type.never_missing());
        const ExprPtr next = is_test ? build::test(op == Op::Any ? Op::Or : Op::And, {value, total})
                                     : build::arithmetic(combines, {total, value});
        const ExprPtr count = op == Op::Mean
                                  ? build::arithmetic(Op::Add, {build::field(now, 1), one})
                              : needs_items ? one
                                            : zero;
        return build::choose(build::present(item), build::record({"", ""}, {next, count}), now);
      });
  const ExprPtr total = build::field(last, 0);
  if (!needs_items) return build::convert(total, aggregate.type);
  // The same aggregate of that one value, or of nothing.
  Clause once = build::once();
  once.filter = build::test(Op::Greater, {build::field(last, 1), zero});
  return with_operand(
      aggregate, 0,
      build::each({&once, 1}, build::arithmetic(Op::Divide, {total, build::field(last, 1)})));
}

}  // namespace tare::plan
