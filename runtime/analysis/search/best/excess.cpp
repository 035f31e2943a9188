// Splits a condition at its `and`s, and a comparison with two ends into two.
#include "runtime/analysis/search/best/excess.h"

#include <algorithm>
#include <limits>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"

namespace tare::search {
namespace {

constexpr int kDeepestSplit = 12;

// `lower <= upper`
struct Inequality {
  ExprPtr lower;
  ExprPtr upper;
  bool is_strict = false;

  ExprPtr excess() const { return build::arithmetic(Op::Subtract, {lower, upper}); }
};
using Inequalities = std::vector<Inequality>;

Inequalities either_holds(const Inequalities& some, const Inequalities& others) {
  const auto worst = [](const Inequalities& all) {
    ExprPtr most = all.front().excess();
    for (size_t at = 1; at < all.size(); ++at)
      most = build::arithmetic(Op::Max, {most, all[at].excess()});
    return most;
  };
  return {{build::arithmetic(Op::Min, {worst(some), worst(others)}), build::number(0)}};
}

Inequalities bounds_in(const Expr& test) {
  const std::vector<ExprPtr>& parts = test.operands;
  switch (test.op) {
    case Op::Less:
    case Op::LessEqual:
      return {{parts[0], parts[1], test.op == Op::Less}};
    case Op::Greater:
    case Op::GreaterEqual:
      return {{parts[1], parts[0], test.op == Op::Greater}};
    case Op::Between:
      return {{parts[1], parts[0]}, {parts[0], parts[2]}};
    case Op::Within:
      return {{build::arithmetic(Op::Subtract, {parts[2], allowance_of(test)}), parts[0]},
              {parts[0], build::arithmetic(Op::Add, {parts[2], allowance_of(test)})}};
    default:
      return {{parts[0], parts[1]}, {parts[1], parts[0]}};
  }
}

Inequalities inequalities_of(const Model& model, const ExprPtr& condition, bool wanted, int depth) {
  const Expr& test = *unwrapped(model, condition);
  if (test.op == Op::Not) return inequalities_of(model, test.operands[0], !wanted, depth);
  if (family_of(test.op) == Family::Comparison && test[0].type.is(TypeKind::Number)) {
    Inequalities bounds = bounds_in(test);
    if (wanted != (test.op == Op::NotEqual)) return bounds;
    if (test.op != Op::Equal && test.op != Op::NotEqual) {
      for (Inequality& bound : bounds) bound = {bound.upper, bound.lower, !bound.is_strict};
      return bounds.size() == 1 ? bounds : either_holds({bounds[0]}, {bounds[1]});
    }
  }
  if ((test.op == Op::And || test.op == Op::Or) && depth < kDeepestSplit) {
    Inequalities left = inequalities_of(model, test.operands[0], wanted, depth + 1);
    const Inequalities right = inequalities_of(model, test.operands[1], wanted, depth + 1);
    if ((test.op == Op::And) != wanted) return either_holds(left, right);
    left.insert(left.end(), right.begin(), right.end());
    return left;
  }
  return {{build::choose(condition, build::number(wanted ? 0 : 1), build::number(wanted ? 1 : 0)),
           build::number(0)}};
}

}  // namespace

void ExcessList::read(const Answer& answer, std::vector<Excess>& all) const {
  if (answer.fault) return;
  const Word* words = address_in(answer.words[0]);
  for (Word item = 0; item < answer.words[1]; ++item, words += 2) {
    const double size = number_in(words[1]);
    all.push_back({size < 0 ? std::numeric_limits<double>::quiet_NaN() : number_in(words[0]), size,
                   is_strict});
  }
}

std::vector<ExcessList> excess_lists(const Model& model, const Check& check, Shapes& shapes) {
  std::vector<Clause> clauses = check.clauses;
  if (clauses.empty()) clauses.push_back(build::once());
  // The last `where` goes into the item, so that a row keeps its place in the list.
  ExprPtr applies = build::fallback(std::exchange(clauses.back().filter, build::boolean(true)),
                                    build::boolean(false));
  for (const Waiver& waiver : check.waivers)
    applies = build::both(applies, build::negation(waiver.applies));
  // A condition that is missing does not fail, whatever its parts say.
  const bool has_whole_say = !check.condition->type.optional;
  bool has_fixed_rows = true;
  for (Clause& clause : clauses) {
    clause.filter = build::fallback(clause.filter, build::boolean(false));
    has_fixed_rows =
        has_fixed_rows && shapes.is_fixed(clause.source) && shapes.is_fixed(clause.filter);
  }

  const auto item_of = [](ExprPtr amount, ExprPtr size) {
    return build::record({"amount", "size"}, {std::move(amount), std::move(size)});
  };
  const auto size_of = [](const ExprPtr& side) { return build::arithmetic(Op::Abs, {side}); };
  const ExprPtr amply_within = build::number(-1);
  std::vector<ExcessList> lists;
  for (const Inequality& bound : inequalities_of(model, check.condition, true, 0)) {
    const ExprPtr excess = bound.excess();
    const ExprPtr size = build::arithmetic(Op::Add, {size_of(bound.lower), size_of(bound.upper)});
    const ExprPtr item = build::choose(
        has_whole_say ? applies : build::both(applies, build::present(check.condition)),
        item_of(build::fallback(excess, amply_within), build::fallback(size, build::number(0))),
        item_of(amply_within, build::number(0)));
    // A size below 0 marks a fault.
    const ExprPtr sound =
        build::choose(build::faulted(item), item_of(amply_within, amply_within), item);
    const bool stays_present =
        has_whole_say || family_of(unwrapped(model, check.condition)->op) == Family::Comparison;
    lists.push_back(
        {build::each(clauses, build::fallback(sound, item_of(amply_within, build::number(0)))),
         bound.is_strict,
         has_fixed_rows && stays_present &&
             shapes.is_additive(
                 build::choose(applies, build::convert(excess, Type::number()), amply_within))});
  }
  return lists;
}

}  // namespace tare::search
