// Checks the six comparisons, `between`, `within` and `in`.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/constants.h"
#include "compiler/check/dice.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"

namespace tare::check {
namespace {

using syntax::ExprKind;

constexpr std::string_view kCannotCompare = "cannot compare {} with {}";

// Text as written must be on the list of any `one of` that it is compared with.
void check_literal(Context& context, Operand& operand, const Type& other) {
  const std::string* text = text_literal(*operand.value);
  if (text != nullptr && other.is(TypeKind::Choice)) {
    operand.value = choice_literal(context, {*text, operand.span}, other);
  }
}

ExprPtr compared_with_none(Context& context, Op op, const Operand& other, Span span) {
  const std::string test =
      fmt::format("{}present({})", op == Op::Equal ? "not " : "", other.quoted());
  Diagnostic problem = error("a comparison with `none` is never true or false")
                           .at(span)
                           .suggest(fmt::format("write `{}`", test));
  if (other.quoted() == other.span.text()) problem.replace(span, test);
  return context.fail(problem);
}

ExprPtr check_equality(Context& context, Op op, Operand left, Operand right, Span span) {
  for (const auto& [row, key] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (!(row->is(TypeKind::Row) || row->type().is_member()) || !may_be_key(key->type())) continue;
    if (!could_be_key(context, *row, *key)) return failure();
    *row = key_of(context, *row);
  }
  check_literal(context, left, right.type());
  check_literal(context, right, left.type());
  std::array sides = {left, right};
  if (any_failed(sides)) return failure();
  if (left.is(TypeKind::List) || right.is(TypeKind::List)) {
    return context.fail(mismatch(kCannotCompare, left, right)
                            .suggest("a list holds many values; use `in`, or compare item by item "
                                     "with `all(... for ...)` or `any(... for ...)`"));
  }
  const Type type = unify(context, sides, kCannotCompare);
  if (type.is_error()) return failure();
  if (type.is(TypeKind::None)) return build::none(Type::boolean(), span);
  if (type.is_member()) {
    for (Operand& side : sides) side.value = build::field(side.value, type.fixed_fields() + 1);
  }
  return build::test(op, values_of(sides), span);
}

ExprPtr check_between(Context& context, Span span, Operands operands) {
  const Type type = unify_ordered(context, operands, "`between`");
  if (type.is_error()) return failure();
  if (type.is(TypeKind::Number)) return build::test(Op::Between, values_of(operands), span);
  const ExprPtr inside =
      build::test(Op::And,
                  {build::test(Op::LessEqual, {operands[1].value, operands[0].value}, span),
                   build::test(Op::LessEqual, {operands[0].value, operands[2].value}, span)},
                  span);
  return missing_with(operands[1].value, missing_with(operands[2].value, inside));
}

ExprPtr two_readings(Context& context, const Operands& operands, const Operand& blamed,
                     std::string_view problem) {
  const bool relative = operands[1].type().flavor == Flavor::Percent;
  return context.fail(
      error(std::string(problem))
          .at(blamed.span, label_of(blamed.type()))
          .suggest(fmt::format("write `{0} between {2} - {1} and {2} + {1}`{3}",
                               operands[0].quoted(), operands[1].grouped(), operands[2].quoted(),
                               relative ? "" : ", or give the tolerance as a percentage")));
}

ExprPtr check_within(Context& context, Span span, Operands operands) {
  for (Operand& operand : operands) {
    operand = expect(context, operand, TypeKind::Number, "`within`");
    if (operand.failed()) return failure();
  }
  for (const size_t side : {0, 2}) {
    if (operands[side].type().flavor != Flavor::Percent) continue;
    return two_readings(context, operands, operands[side],
                        "`within` on a percentage could mean points or a share of it");
  }
  const Type tolerance = operands[1].type();
  if (tolerance.flavor == Flavor::Percent) {
    std::array sides = {operands[0], operands[2]};
    if (unify(context, sides, kCannotCompare).is_error()) return failure();
    return build::test(Op::Within, {sides[0].value, operands[1].value, sides[1].value}, span);
  }
  if (unify(context, operands, kCannotCompare).is_error()) return failure();
  if (tolerance.measure.is_plain() && tolerance.flavor != Flavor::AnyMeasure) {
    return two_readings(context, operands, operands[1],
                        "a plain number after `within` could be an amount or a share");
  }
  return build::test(Op::Within, values_of(operands), span);
}

// Compares the subject with each piece of text in a list as written, to find any that never fits.
bool check_listed(Context& context, const Operand& subject, const Expr& list) {
  if (list.op != Op::MakeList) return true;
  return std::ranges::all_of(list.operands, [&](const ExprPtr& item) {
    return text_literal(*item) == nullptr ||
           !compare(context, Op::Equal, subject, {item, item->span}, item->span)->type.is_error();
  });
}

ExprPtr check_membership(Context& context, Span span, const Operands& operands) {
  const Operand& subject = operands[0];
  if (operands[1].type().is_textual()) {
    return context.fail(error("`in` needs a list, not text")
                            .at(operands[1].span, label_of(operands[1].type()))
                            .suggest(fmt::format("to look inside text, write `contains({}, {})`",
                                                 operands[1].quoted(), subject.quoted())));
  }
  const Operand list = expect(context, operands[1], TypeKind::List, "`in`");
  if (list.failed() || !check_listed(context, subject, *list.value)) return failure();
  const bool blank = list.type().item().is(TypeKind::None);
  const Clause clause = build::over(
      blank ? retyped(list.value, Type::list(subject.type().or_missing())) : list.value);
  ExprPtr same = compare(context, Op::Equal, subject, {clause.variable, list.span}, span);
  if (same->type.is_error()) return same;
  const ExprPtr found = build::test(Op::Any, {build::each({&clause, 1}, same, span)}, span);
  ExprPtr answer = missing_with(subject.value, found);
  if (!subject.type().optional) return answer;
  // A missing subject must not hide a fault in the list.
  return build::require(answer, build::either(found, build::boolean(true)), build::text(""), span);
}

Op comparison_op(ExprKind kind) {
  switch (kind) {
    case ExprKind::Equal:
      return Op::Equal;
    case ExprKind::NotEqual:
      return Op::NotEqual;
    case ExprKind::Less:
      return Op::Less;
    case ExprKind::LessEqual:
      return Op::LessEqual;
    case ExprKind::Greater:
      return Op::Greater;
    default:
      return Op::GreaterEqual;
  }
}

}  // namespace

Type unify_ordered(Context& context, std::span<Operand> operands, std::string_view user) {
  const auto choice = std::ranges::find_if(
      operands, [](const Operand& operand) { return operand.is(TypeKind::Choice); });
  for (Operand& operand : operands) {
    if (choice != operands.end()) {
      check_literal(context, operand, choice->type());
      if (operand.is(TypeKind::Text)) operand.value = retyped(operand.value, choice->type());
      if (operand.is(TypeKind::Choice) && !same_values(operand.type(), choice->type())) {
        return context.fail(mismatch(kCannotCompare, *choice, operand))->type;
      }
    }
    if (!keeps_order(context, operand.type(), operand.span)) return {};
    if (!operand.type().is_textual() && !(operand.is(TypeKind::None) && choice != operands.end())) {
      operand = expect(context, operand, TypeKind::Number, user);
    }
    if (operand.failed()) return {};
  }
  return unify(context, operands, kCannotCompare);
}

ExprPtr compare(Context& context, Op op, Operand left, Operand right, Span span) {
  if (op == Op::Equal || op == Op::NotEqual) {
    return check_equality(context, op, std::move(left), std::move(right), span);
  }
  if (compares_dice(context, op, left, right, span)) return failure();
  std::array sides = {std::move(left), std::move(right)};
  if (unify_ordered(context, sides, "a comparison of size").is_error()) return failure();
  return build::test(op, values_of(sides), span);
}

ExprPtr check_comparison(Context& context, const syntax::Expr& expr, Operands operands) {
  if (any_failed(operands)) return failure();
  if (expr.kind == ExprKind::Between) return check_between(context, expr.span, std::move(operands));
  if (expr.kind == ExprKind::Within) return check_within(context, expr.span, std::move(operands));
  if (expr.kind == ExprKind::In || expr.kind == ExprKind::NotIn) {
    ExprPtr found = check_membership(context, expr.span, operands);
    if (expr.kind == ExprKind::In || found->type.is_error()) return found;
    return build::test(Op::Not, {found}, expr.span);
  }
  const Op op = comparison_op(expr.kind);
  for (const size_t side : {0, 1}) {
    if (expr.operands[side].kind != ExprKind::None) continue;
    return compared_with_none(context, op, operands[1 - side], expr.span);
  }
  return compare(context, op, operands[0], operands[1], expr.span);
}

}  // namespace tare::check
