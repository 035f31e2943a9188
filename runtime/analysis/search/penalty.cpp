// Measures a condition through its comparisons, `and`s, `or`s and `not`s.
#include "runtime/analysis/search/penalty.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::search {
namespace {

constexpr int kDeepest = 12;
// Far enough to lose to any real gap, and small enough to be squared and summed.
constexpr double kFar = 1e100;

struct Distance {
  ExprPtr gap;
  ExprPtr side;
};

ExprPtr minus(const ExprPtr& left, const ExprPtr& right) {
  return build::arithmetic(Op::Subtract, {left, right});
}

ExprPtr or_else(const ExprPtr& value, double otherwise) {
  const ExprPtr number = build::number(otherwise);
  return build::choose(build::faulted(value), number, build::fallback(value, number));
}

// `excess` is above 0 where the comparison is false.
Distance from_excess(const ExprPtr& excess, const ExprPtr& difference, bool wanted) {
  const ExprPtr gap = wanted ? excess : build::arithmetic(Op::Negate, {excess});
  return {or_else(build::arithmetic(Op::Max, {gap, build::number(0)}), kFar),
          or_else(build::arithmetic(Op::Sign, {difference}), 2)};
}

Distance of_comparison(const Expr& test, bool wanted) {
  const std::vector<ExprPtr>& parts = test.operands;
  const ExprPtr difference = minus(parts.front(), parts.back());
  switch (test.op) {
    case Op::Equal:
    case Op::NotEqual:
      return from_excess(build::arithmetic(Op::Abs, {difference}), difference,
                         wanted == (test.op == Op::Equal));
    case Op::Less:
    case Op::LessEqual:
      return from_excess(difference, difference, wanted);
    case Op::Between:
      return from_excess(build::arithmetic(Op::Max, {minus(parts[1], parts[0]), difference}),
                         difference, wanted);
    case Op::Within:
      return from_excess(minus(build::arithmetic(Op::Abs, {difference}), allowance_of(test)),
                         difference, wanted);

    default:
      return from_excess(difference, difference, !wanted);
  }
}

Distance distance(const Model& model, const ExprPtr& condition, bool wanted, int depth) {
  const Expr& test = *unwrapped(model, condition);
  if (family_of(test.op) == Family::Comparison && test[0].type.is(TypeKind::Number))
    return of_comparison(test, wanted);
  if (test.op == Op::Not) return distance(model, test.operands[0], !wanted, depth);
  if ((test.op == Op::And || test.op == Op::Or) && depth < kDeepest) {
    const Distance left = distance(model, test.operands[0], wanted, depth + 1);
    const Distance right = distance(model, test.operands[1], wanted, depth + 1);
    // An irrational weight keeps one side's change from cancelling the other's.
    const ExprPtr weighted =
        build::arithmetic(Op::Multiply, {left.side, build::number(std::numbers::pi)});
    return {build::arithmetic((test.op == Op::And) == wanted ? Op::Add : Op::Min,
                              {left.gap, right.gap}),
            build::arithmetic(Op::Add, {weighted, right.side})};
  }
  const ExprPtr holds = build::fallback(condition, build::boolean(!wanted));
  const ExprPtr gap = or_else(
      build::choose(holds, build::number(wanted ? 0 : 1), build::number(wanted ? 1 : 0)), 1);
  return {gap, gap};
}

}  // namespace

bool Reading::is_boundless() const { return gap >= kFar * kFar; }

void Reading::add(const Reading& other) {
  failing += other.failing;
  gap += other.gap;
  // Scrambled, so that the order of the sides counts.
  side = std::fmod((side * std::numbers::sqrt2) + other.side, 1024.0);
}

ExprPtr penalties(const Model& model, std::vector<Clause> clauses, const ExprPtr& condition,
                  const ExprPtr& fails) {
  if (clauses.empty()) {
    clauses.push_back(
        build::over(make(Op::MakeList, Type::list(Type::number()), {}, {build::number(0)})));
  }
  const Distance away = distance(model, condition, true, 0);
  // 0 if it holds, 1 if it fails, 2 for a fault.
  const ExprPtr state = or_else(build::choose(fails, build::number(1), build::number(0)), 2);
  return build::each(clauses,
                     build::record({"state", "gap", "side"}, {state, away.gap, away.side}));
}

ExprPtr penalties(const Model& model, const Check& check) {
  ExprPtr fails = build::negation(build::fallback(check.condition, build::boolean(true)));
  for (const Waiver& waiver : check.waivers)
    fails = build::both(fails, build::negation(waiver.applies));
  std::vector<Clause> clauses = check.clauses;
  for (Clause& clause : clauses)
    clause.filter = build::fallback(clause.filter, build::boolean(false));
  // Every row keeps its place in the list, whatever the `where` says.
  if (clauses.size() == 1)
    fails = build::both(std::exchange(clauses.front().filter, build::boolean(true)), fails);
  return penalties(model, std::move(clauses), check.condition, fails);
}

PenaltyTotals totals_of(const ExprPtr& penalty, bool needs_rows) {
  const Clause rows = build::over(penalty);
  const auto total = [&](ExprPtr item) {
    return build::fallback(build::arithmetic(Op::Sum, {build::each({&rows, 1}, std::move(item))}),
                           build::number(0));
  };
  const ExprPtr state = build::field(rows.variable, 0);
  const auto where_state = [&](Op test, double other, ExprPtr then, ExprPtr otherwise) {
    return build::choose(build::test(test, {state, build::number(other)}), std::move(then),
                         std::move(otherwise));
  };
  const ExprPtr far = build::number(kFar);
  const ExprPtr gap = where_state(
      Op::Less, 1, build::number(0),
      where_state(Op::Less, 2, build::arithmetic(Op::Min, {build::field(rows.variable, 1), far}),
                  far));
  PenaltyTotals totals{total(build::arithmetic(Op::Min, {state, build::number(1)})),
                       total(build::arithmetic(Op::Multiply, {gap, gap}))};
  if (!needs_rows) return totals;
  const ExprPtr is_empty = build::test(Op::Less, {total(build::number(1)), build::number(1)});
  return {build::choose(is_empty, far, totals.failing),
          build::choose(is_empty, build::number(kFar * kFar), totals.gap)};
}

std::vector<Reading> read_penalties(Inquiry& inquiry, const ExprPtr& penalty) {
  const std::vector<Word> list = inquiry.words_of(penalty, "distance from holding");
  std::vector<Reading> readings(list[1]);
  const Word* words = address_in(list[0]);
  for (Reading& reading : readings) {
    const double state = number_in(*words++);
    const double gap = std::min(number_in(*words++), kFar);
    const double side = number_in(*words++);
    if (state == 1) reading = {1, gap * gap, side + std::numbers::e};
    if (state == 2) reading = {1, kFar * kFar, kUnreadable.side};
  }
  return readings;
}

}  // namespace tare::search
