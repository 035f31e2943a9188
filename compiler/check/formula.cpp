// Sends each kind of expression to its check, and checks literals, lists and `for`s itself.
#include "compiler/check/formula.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/dice.h"
#include "compiler/check/keys.h"
#include "compiler/check/runs.h"
#include "compiler/check/types.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

using syntax::ExprKind;

// Expressions inside each other, across all the definitions that are waiting for one another.
int deepest_check() { return 4 * limits::kDefinitionDepth; }

ExprPtr number_literal(Context& context, const syntax::Expr& expr) {
  Type type = measured_type(context, TypeKind::Number, expr.measure);
  if (type.is_error()) return failure();
  if (expr.measure.factors.empty() && (expr.percent || expr.number == 0)) {
    type.flavor = expr.percent ? Flavor::Percent : Flavor::AnyMeasure;
  }
  const double amount = type.size.to_base(expr.number);
  // `30 min per h` is a plain number, so only the conversion shows that it is not a bare one.
  if (type.measure.is_plain() && !type.size.is_one()) {
    return build::convert(build::constant(amount, type, expr.span), type.derived());
  }
  return build::constant(amount, type.derived(), expr.span);
}

ExprPtr check_template(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Operands pieces = check_operands(context, scope, expr);
  for (Operand& piece : pieces) piece.value = shown(context, piece);
  return any_failed(pieces) ? failure() : build::concatenate(values_of(pieces), expr.span);
}

ExprPtr within_nesting(Context& context, ExprPtr list) {
  int depth = 0;
  for (const Type* type = &list->type; type->is(TypeKind::List); type = &type->item()) ++depth;
  if (depth <= limits::kNesting) return list;
  return context.fail(
      error(fmt::format("more than {} lists lie inside each other", limits::kNesting))
          .at(list->span));
}

ExprPtr check_list(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Operands items = check_operands(context, scope, expr);
  const Type item = unify(context, items, "a list cannot hold both {} and {}");
  if (item.is_error()) return failure();
  return within_nesting(context, make(Op::MakeList, Type::list(item), expr.span, values_of(items)));
}

ExprPtr check_comprehension(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Scope inner{.outer = &scope};
  const int loops = context.loops;
  const std::vector<Clause> clauses = check_clauses(context, inner, expr.clauses, true);
  const Operand item = check_expr(context, inner, expr.operands.front());
  context.loops = loops;
  if (context.draw_sites != nullptr) {
    context.draw_sites->positions.resize(context.draw_sites->positions.size() - clauses.size());
  }
  if (item.failed() || clauses_failed(clauses)) return failure();
  return within_nesting(context, build::each(clauses, item.value, expr.span));
}

ExprPtr check_logic(Context& context, const Scope& scope, const syntax::Expr& expr, Op op) {
  Operands operands = check_operands(context, scope, expr);
  for (Operand& operand : operands) {
    if (any_failed(operands)) break;
    operand = expect(context, operand, TypeKind::Bool, fmt::format("`{}`", expr.mark.text()));
  }
  return any_failed(operands) ? failure() : build::test(op, values_of(operands), expr.span);
}

ExprPtr dispatch(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient) {
  switch (expr.kind) {
    case ExprKind::Error:
      return failure();
    case ExprKind::Number:
      return number_literal(context, expr);
    case ExprKind::Dice:
      return dice_literal(context, expr);
    case ExprKind::Text:
      return build::constant(expr.text, Type::text(), expr.span);
    case ExprKind::Template:
      return check_template(context, scope, expr);
    case ExprKind::True:
    case ExprKind::False:
      return build::constant(expr.kind == ExprKind::True, Type::boolean(), expr.span);
    case ExprKind::None:
      return build::none(Type::of(TypeKind::None), expr.span);
    case ExprKind::Self:
      return check_self(context, scope, expr);
    case ExprKind::Name:
      return check_name(context, scope, expr);
    case ExprKind::List:
      return check_list(context, scope, expr);
    case ExprKind::Comprehension:
      return check_comprehension(context, scope, expr);
    case ExprKind::Field:
      return check_field(context, scope, expr);
    case ExprKind::Index:
      return check_index(context, scope, expr, lenient);
    case ExprKind::Call:
      return check_call(context, scope, expr, lenient);
    case ExprKind::If:
      return check_if(context, scope, expr);
    case ExprKind::Match:
      return check_match(context, scope, expr);
    case ExprKind::Fallback:
      return check_fallback(context, scope, expr, lenient);
    case ExprKind::Not:
      return check_logic(context, scope, expr, Op::Not);
    case ExprKind::Or:
      return check_logic(context, scope, expr, Op::Or);
    case ExprKind::And:
      return check_logic(context, scope, expr, Op::And);
    case ExprKind::Negate:
    case ExprKind::Range:
    case ExprKind::Add:
    case ExprKind::Subtract:
    case ExprKind::Multiply:
    case ExprKind::Divide:
    case ExprKind::Power:
      return check_arithmetic(context, expr, check_operands(context, scope, expr));
    default:
      return check_comparison(context, expr, check_operands(context, scope, expr));
  }
}

Clause check_clause(Context& context, Scope& scope, const syntax::Clause& written,
                    bool may_be_runs) {
  const syntax::Name& name = written.variable;
  Operand source = check_maybe_runs(context, scope, written.source);
  if (!may_be_runs) source = without_runs(context, source);
  source = expect(context, source, TypeKind::List, "`for`");
  if (const auto earlier = scope.locals.find(name.text); earlier != scope.locals.end()) {
    source.value = context.fail(repeated(name, earlier->second->span));
  }
  if (++context.loops > limits::kLoopDepth) {
    source.value = failure();
    if (context.loops == limits::kLoopDepth + 1) {
      context.fail(
          error(fmt::format("more than {} `for`s lie inside each other", limits::kLoopDepth))
              .at(name.span));
    }
  }
  const ExprPtr variable =
      build::variable(name.text, source.failed() ? Type{} : source.type().item(), name.span);
  scope.locals[name.text] = variable;
  context.sources[variable] = source.value;
  context.session.observe(name.span, variable->type);
  ExprPtr position;
  if (context.draw_sites != nullptr) {
    position = build::variable("position", Type::number(), name.span);
    context.draw_sites->positions.push_back(position);
  }
  return {variable, source.value,
          written.filter ? check_condition(context, scope, *written.filter, "`where`")
                         : build::boolean(true),
          position};
}

}  // namespace

bool may_inline(Context& context) {
  if (context.calls.empty() || ++context.written_size <= limits::kInlinedSize) return true;
  if (context.written_size == limits::kInlinedSize + 1) {
    context.session.diagnostics.push_back(
        error(fmt::format("this call stands for more than {} operations",
                          with_commas(limits::kInlinedSize)))
            .at(context.calls.front())
            .suggest("give the parts that repeat a `let` or a column of their own"));
  }
  return false;
}

ExprPtr within_height(Context& context, ExprPtr formula, Span span) {
  if (formula->height <= limits::kInlinedDepth) return formula;
  return context.fail(error(fmt::format("this formula is more than {} operations deep",
                                        with_commas(limits::kInlinedDepth)))
                          .at(span)
                          .suggest("give a part of it a `let` or a column of its own"));
}

Operand check_expr(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient) {
  return without_runs(context, check_maybe_runs(context, scope, expr, lenient));
}

Operand check_maybe_runs(Context& context, const Scope& scope, const syntax::Expr& expr,
                         bool lenient) {
  if (!may_inline(context)) return {failure(), expr.span};
  if (context.session.depth >= deepest_check()) {
    if (context.failed) return {failure(), expr.span};
    return {context.fail(chain_too_long(expr.span)), expr.span};
  }
  ++context.session.depth;
  ExprPtr value = dispatch(context, scope, expr, lenient);
  --context.session.depth;
  context.session.observe(expr.span, value->type);
  if (context.draw_sites != nullptr && value->type.runs != Runs::None) {
    value = context.fail(runs_inside_sim(expr.span));
  }
  return {within_height(context, std::move(value), expr.span), expr.span};
}

Operands check_operands(Context& context, const Scope& scope, const syntax::Expr& expr) {
  Operands operands;
  operands.reserve(expr.operands.size());
  for (const syntax::Expr& operand : expr.operands) {
    operands.push_back(check_expr(context, scope, operand));
  }
  return operands;
}

ExprPtr check_condition(Context& context, const Scope& scope, const syntax::Expr& expr,
                        std::string_view user) {
  return expect(context, check_expr(context, scope, expr), TypeKind::Bool, user).value;
}

std::vector<Clause> check_clauses(Context& context, Scope& scope,
                                  const std::vector<syntax::Clause>& written,
                                  bool first_may_be_runs) {
  std::vector<Clause> clauses;
  clauses.reserve(written.size());
  for (const syntax::Clause& one : written) {
    clauses.push_back(check_clause(context, scope, one, first_may_be_runs && clauses.empty()));
  }
  return clauses;
}

bool clauses_failed(std::span<const Clause> clauses) {
  return std::ranges::any_of(clauses, [](const Clause& clause) {
    return clause.variable->type.is_error() || clause.filter->type.is_error();
  });
}

}  // namespace tare::check
