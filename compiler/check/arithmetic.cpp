// Checks the measures of `+ - * / ^` and `..`.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/constants.h"
#include "compiler/check/formula.h"
#include "compiler/check/types.h"

namespace tare::check {
namespace {

using syntax::ExprKind;

std::string operator_of(const syntax::Expr& expr) { return fmt::format("`{}`", expr.mark.text()); }

bool expect_numbers(Context& context, const syntax::Expr& expr, Operands& operands) {
  return std::ranges::all_of(operands, [&](Operand& operand) {
    operand = expect(context, operand, TypeKind::Number, operator_of(expr));
    return !operand.failed();
  });
}

bool measures_agree(const Type& a, const Type& b) {
  return a.measure == b.measure || a.flavor == Flavor::AnyMeasure || b.flavor == Flavor::AnyMeasure;
}

// Where the sum is the whole formula, the help mends both sides to what the formula must give.
void suggest_goal(const Context& context, const syntax::Expr& expr, const Operands& operands,
                  Diagnostic& problem) {
  const auto& goal = context.goal;
  if (problem.fix || !goal || goal->formula.source != expr.span.source ||
      goal->formula.begin != expr.span.begin) {
    return;
  }
  std::string steps;
  for (const Operand& operand : operands) {
    const Measure rate = goal->measure / operand.type().measure;
    if (rate.is_plain()) continue;
    steps += fmt::format("{}`{}` by {} in `{}`", steps.empty() ? "multiply " : " and ",
                         operand.quoted(), steps.empty() ? "a rate" : "one", rate.spelling());
  }
  problem.suggest(fmt::format("`{}` needs `{}`; {}", goal->name, goal->measure.spelling(), steps));
}

std::string_view sum_wording(Op op) {
  return op == Op::Add ? "cannot add {} and {}" : "cannot subtract {1} from {0}";
}

ExprPtr add_to_dice(Context& context, const syntax::Expr& expr, Op op, Operands operands) {
  const bool dice_first = operands[0].is(TypeKind::Dice);
  const Operand& dice = operands[dice_first ? 0 : 1];
  Operand other = operands[dice_first ? 1 : 0];
  const bool both_roll = other.is(TypeKind::Dice);
  if (!both_roll) other = expect(context, other, TypeKind::Number, operator_of(expr));
  if (other.failed()) return failure();
  if (!measures_agree(dice.type(), other.type()) ||
      (both_roll && dice.type().size != other.type().size)) {
    Diagnostic problem = mismatch(sum_wording(op), operands[0], operands[1]);
    if (!problem.fix)
      problem.suggest(both_roll ? "both dice need the same measure"
                                : "dice and their bonus need the same measure");
    return context.fail(problem);
  }
  const Type type = dice.type().never_missing();
  if (!dice_first && op == Op::Subtract)
    return build::spreading(op, type, expr.span, {retyped(other.value, type), dice.value});
  return build::spreading(op, dice.type(), expr.span, {dice.value, other.value});
}

ExprPtr check_sum(Context& context, const syntax::Expr& expr, Op op, Operands operands) {
  const Operand& left = operands[0];
  const Operand& right = operands[1];
  if (left.type().is_textual() || right.type().is_textual()) {
    Diagnostic problem = mismatch(sum_wording(op), left, right);
    if (op == Op::Add) problem.suggest("to join text, put the parts in braces: `\"{a}{b}\"`");
    return context.fail(problem);
  }
  if (left.is(TypeKind::Dice) || right.is(TypeKind::Dice)) {
    return add_to_dice(context, expr, op, std::move(operands));
  }
  if (!expect_numbers(context, expr, operands)) return failure();
  if (!measures_agree(left.type(), right.type())) {
    Diagnostic problem = mismatch(sum_wording(op), left, right);
    suggest_goal(context, expr, operands, problem);
    return context.fail(problem);
  }
  const Type type = unify(context, operands, sum_wording(op)).derived();
  return build::spreading(op, type, expr.span, values_of(operands));
}

ExprPtr check_product(Context& context, const syntax::Expr& expr, Op op, Operands operands) {
  if (!expect_numbers(context, expr, operands)) return failure();
  const Measure& left = operands[0].type().measure;
  const Measure& right = operands[1].type().measure;
  const Measure measure = op == Op::Multiply ? left * right : left / right;
  if (!check_power(context, measure, expr.span)) return failure();
  return build::spreading(op, Type::number(measure), expr.span, values_of(operands));
}

ExprPtr check_power_of(Context& context, const syntax::Expr& expr, Operands operands) {
  if (!expect_numbers(context, expr, operands)) return failure();
  const Operand& base = operands[0];
  if (expect_plain(context, operands[1], "an exponent").failed()) return failure();
  Type type = Type::number();
  if (!base.type().measure.is_plain()) {
    const auto exponent = fold_number(*operands[1].value);
    if (!exponent) {
      return expect_plain(context, base, "`^` with an exponent that may change").value;
    }
    type = raised_type(context, base, *exponent, expr.span);
  }
  if (type.is_error()) return failure();
  return build::spreading(Op::Power, type, expr.span, values_of(operands));
}

ExprPtr check_negation(Context& context, const syntax::Expr& expr, Operands operands) {
  if (operands[0].is(TypeKind::Dice)) {
    const Type& type = operands[0].type();
    return build::spreading(Op::Subtract, type, expr.span,
                            {build::constant(Dice{}, type.never_missing()), operands[0].value});
  }
  if (!expect_numbers(context, expr, operands)) return failure();
  const Expr& number = *operands[0].value;
  if (number.op == Op::Constant && number.value.is<double>()) {
    return build::constant(0 - number.value.as<double>(), number.type.derived(), expr.span);
  }
  return build::spreading(Op::Negate, number.type.derived(), expr.span, values_of(operands));
}

ExprPtr check_range(Context& context, const syntax::Expr& expr, Operands operands) {
  for (Operand& end : operands) {
    end = expect_plain(context, end, "`..`");
    if (end.failed()) return failure();
  }
  return build::spreading(Op::Range, Type::list(Type::number()), expr.span, values_of(operands));
}

}  // namespace

Type measure_only(const Type& type) {
  return Type::number(type.measure,
                      type.flavor == Flavor::AnyMeasure ? Flavor::AnyMeasure : Flavor::Plain);
}

Type raised_type(Context& context, const Operand& base, double exponent, Span span) {
  const auto measure = base.type().measure.to_the(exponent);
  if (!measure) {
    const std::string user = exponent == 0.5 ? "this square root" : "this power";
    return expect_plain(context, base, user).type();
  }
  return check_power(context, *measure, span) ? Type::number(*measure) : Type{};
}

ExprPtr check_arithmetic(Context& context, const syntax::Expr& expr, Operands operands) {
  if (any_failed(operands)) return failure();
  switch (expr.kind) {
    case ExprKind::Add:
      return check_sum(context, expr, Op::Add, std::move(operands));
    case ExprKind::Subtract:
      return check_sum(context, expr, Op::Subtract, std::move(operands));
    case ExprKind::Multiply:
      return check_product(context, expr, Op::Multiply, std::move(operands));
    case ExprKind::Divide:
      return check_product(context, expr, Op::Divide, std::move(operands));
    case ExprKind::Power:
      return check_power_of(context, expr, std::move(operands));
    case ExprKind::Negate:
      return check_negation(context, expr, std::move(operands));
    default:
      return check_range(context, expr, std::move(operands));
  }
}

}  // namespace tare::check
