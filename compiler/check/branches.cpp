// Checks `if`, `match` and `??`, which give one of several values.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

// Null for `else`. Adds the arm's cases to `named`.
ExprPtr arm_condition(Context& context, const Operand& subject, const syntax::Arm& arm,
                      ByName<Span>& named) {
  ExprPtr condition;
  for (const syntax::Name& text : arm.cases) {
    const auto [first, fresh] = named.emplace(text.text, text.span);
    if (!fresh) return context.fail(repeated(text, first->second, "matched"));
    const Operand literal = {build::constant(text.text, Type::text(), text.span), text.span};
    ExprPtr same = compare(context, Op::Equal, subject, literal, text.span);
    if (same->type.is_error()) return same;
    condition = condition ? build::either(condition, same) : same;
    condition = within_height(context, condition, arm.span);
    if (condition->type.is_error()) return condition;
  }
  return condition;
}

bool covers_every_case(Context& context, const syntax::Expr& expr, const Type& subject,
                       const ByName<Span>& named) {
  if (!subject.is(TypeKind::Choice)) {
    context.fail(error("this `match` does not say what any other text gives")
                     .at(expr.mark)
                     .suggest("end it with `else => ...`"));
    return false;
  }
  std::vector<std::string> left = *subject.names;
  std::erase_if(left, [&](const std::string& value) { return named.contains(value); });
  if (left.empty()) return true;
  context.fail(error(fmt::format("this `match` leaves out {}", list_names(left)))
                   .at(expr.mark)
                   .suggest(fmt::format("add `\"{}\" => ...`, or end it with `else => ...`",
                                        printable(left.front()))));
  return false;
}

Operand key_to_match(Context& context, const Operand& row, const syntax::Expr& expr) {
  for (const syntax::Arm& arm : expr.arms) {
    for (const syntax::Name& text : arm.cases) {
      if (!could_be_key(context, row, {build::text(text.text), text.span}))
        return {failure(), row.span};
    }
  }
  return key_of(context, row);
}

// One for each arm, or nothing after a mistake.
std::vector<ExprPtr> arm_conditions(Context& context, const syntax::Expr& expr,
                                    const Operand& subject) {
  ByName<Span> named;
  std::vector<ExprPtr> conditions;
  for (const syntax::Arm& arm : expr.arms) {
    if (!conditions.empty() && !conditions.back()) {
      context.fail(error("this case comes after `else`, so it is never reached")
                       .at(arm.span)
                       .suggest("put `else` last"));
      return {};
    }
    conditions.push_back(arm_condition(context, subject, arm, named));
    if (conditions.back() && conditions.back()->type.is_error()) return {};
  }
  const bool has_else = !conditions.empty() && !conditions.back();
  if (!has_else && !covers_every_case(context, expr, subject.type(), named)) return {};
  return conditions;
}

}  // namespace

ExprPtr check_if(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Operands operands = check_operands(context, scope, expr);
  operands[0] = expect(context, operands[0], TypeKind::Bool, "`if`");
  const Type type =
      unify(context, std::span(operands).subspan(1), "`then` gives {}, but `else` gives {}");
  if (type.is_error() || operands[0].failed()) return failure();
  return build::spreading(Op::If, type.derived(), expr.span, values_of(operands));
}

ExprPtr check_match(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Operand subject = check_expr(context, scope, expr.operands.front());
  if (subject.is(TypeKind::Row)) subject = key_to_match(context, subject, expr);
  if (!subject.type().is_textual()) subject = expect(context, subject, TypeKind::Text, "`match`");
  Operands results;
  for (const syntax::Arm& arm : expr.arms)
    results.push_back(check_expr(context, scope, arm.result));
  const Type type = unify(context, results, "one case gives {}, but another gives {}").derived();
  if (subject.failed()) return failure();
  const std::vector<ExprPtr> conditions = arm_conditions(context, expr, subject);
  if (conditions.empty() || type.is_error()) return failure();
  // The last arm is `else`, or the only case left.
  ExprPtr chain = retyped(results.back().value, type);
  if (results.size() == 1) return missing_with(subject.value, chain);
  for (size_t arm = results.size() - 1; arm-- > 0 && !chain->type.is_error();) {
    chain = build::spreading(Op::If, type, expr.span, {conditions[arm], results[arm].value, chain});
    chain = within_height(context, chain, expr.mark);
  }
  return chain;
}

ExprPtr check_fallback(Context& context, const Scope& scope, const syntax::Expr& expr,
                       bool lenient) {
  std::array sides = {check_expr(context, scope, expr.operands[0], true),
                      check_expr(context, scope, expr.operands[1], lenient)};
  auto& [value, otherwise] = sides;
  if (value.is(TypeKind::Row) && otherwise.type().is_textual()) {
    otherwise.value =
        find_row(context, value.type().table, {&otherwise, 1}, otherwise.span, lenient);
  }
  const Type shared = unify(context, sides, "the value before `??` is {}, but its fallback is {}");
  if (shared.is_error()) return failure();
  const Type type = shared.derived().never_missing();
  if (!value.type().optional) return exactly(value.value, type);
  return make(Op::Fallback, type.or_missing(otherwise.type().optional), expr.span,
              values_of(sides));
}

}  // namespace tare::check
