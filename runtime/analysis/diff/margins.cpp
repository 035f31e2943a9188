// Asks for the least gap between a check's numbers and their limits, without storing its rows.
#include "runtime/analysis/diff/margins.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "compiler/model/presentation.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/values/tolerance.h"

namespace tare::diff {
namespace {

struct Bound {
  ExprPtr value;
  ExprPtr limit;
};

void find_bounds(const Model& model, const ExprPtr& condition, std::set<const Expr*>& seen,
                 std::vector<Bound>& bounds) {
  const Expr& test = *unwrapped(model, condition);
  if (!seen.insert(&test).second) return;
  const std::vector<ExprPtr>& parts = test.operands;
  const Op op = test.op;
  if (op == Op::And) {
    for (const ExprPtr& part : parts) find_bounds(model, part, seen, bounds);
    return;
  }

  if (parts.empty() || !parts[0]->type.is(TypeKind::Number)) return;
  if (op == Op::Less || op == Op::LessEqual || op == Op::Greater || op == Op::GreaterEqual) {
    const bool limit_is_first = unconverted(parts[0])->op == Op::Constant ||
                                (parts[0]->is_closed() && !parts[1]->is_closed());
    bounds.push_back(limit_is_first ? Bound{parts[1], parts[0]} : Bound{parts[0], parts[1]});
  } else if (op == Op::Between) {
    bounds.insert(bounds.end(), {{parts[0], parts[1]}, {parts[0], parts[2]}});
  } else if (op == Op::Within) {
    const ExprPtr allowance = allowance_of(test);

    for (const Op side : {Op::Subtract, Op::Add})
      bounds.push_back({parts[0], build::arithmetic(side, {parts[2], allowance})});
  }
}

std::optional<Margin> margin_at(Inquiry& inquiry, const Check& check, const Bound& bound) {
  const ExprPtr size = build::arithmetic(Op::Max, {build::arithmetic(Op::Abs, {bound.value}),
                                                   build::arithmetic(Op::Abs, {bound.limit})});
  const ExprPtr gap =
      build::arithmetic(Op::Abs, {build::arithmetic(Op::Subtract, {bound.value, bound.limit})});
  const ExprPtr room =
      build::fallback(build::arithmetic(Op::Divide, {gap, size}), build::number(1));

  // The room is a fault where both numbers are 0, or one is infinite.
  ExprPtr counts = build::both(build::fallback(check.condition, build::boolean(false)),
                               build::negation(build::faulted(room)));
  for (const Waiver& waiver : check.waivers)
    counts = build::both(counts, build::negation(waiver.applies));
  const std::vector<Clause> rows =
      build::narrowed(check.clauses.empty() ? std::vector{build::once()} : check.clauses, counts);
  const ExprPtr least = make({.op = Op::Least,
                              .type = Type::number().or_missing(),
                              .operands = {build::each(rows, room)},
                              .lenient = true});
  const Answer answer = inquiry.ask(least, "margins");
  const Value found = answer.fault ? Value() : inquiry.decoded(answer, least->type);
  if (!found.is<double>()) return {};

  const ExprPtr is_least = build::test(Op::LessEqual, {room, build::number(found.as<double>())});
  const auto in_base = [](const ExprPtr& number) {
    return build::arithmetic(Op::Add, {number, build::number(0)});
  };
  const ExprPtr details =
      build::record({"key", "value", "limit"}, {build::joined_key(inquiry.model(), check.clauses),
                                                in_base(bound.value), in_base(bound.limit)});
  const Value list = inquiry.value_of(
      build::first(build::each(build::narrowed(rows, is_least), details), 1), "margins");
  if (list.as<List>().empty()) return {};
  const auto& fields = list.as<List>().front().as<Record>();
  if (!fields[1].value.is<double>() || !fields[2].value.is<double>()) return {};
  const Type& type = unconverted(bound.value)->type;
  return Margin{check.name,
                fields[0].value.as<std::string>(),
                bound.value->span.one_line(),
                type.size.from_base(fields[1].value.as<double>()),
                type.size.from_base(fields[2].value.as<double>()),
                type.format(),
                nearly_equal(fields[1].value.as<double>(), fields[2].value.as<double>())
                    ? 0
                    : found.as<double>()};
}

}  // namespace

std::vector<Margin> margins_of(Evaluation& evaluation) {
  std::vector<Margin> margins;
  inquire(evaluation, [&](Inquiry& inquiry) {
    for (const Check& check : inquiry.model().checks) {
      std::vector<Bound> bounds;
      std::set<const Expr*> seen;
      find_bounds(inquiry.model(), check.condition, seen, bounds);
      std::optional<Margin> least;
      for (const Bound& bound : bounds) {
        std::optional<Margin> margin = margin_at(inquiry, check, bound);
        if (margin && (!least || margin->room < least->room)) least = std::move(margin);
      }
      if (least) margins.push_back(std::move(*least));
    }
  });
  std::ranges::stable_sort(margins, {}, &Margin::room);
  return margins;
}

}  // namespace tare::diff
