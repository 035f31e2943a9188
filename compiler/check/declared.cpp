// Converts formulas to declared types, and guards what only their values can show.
#include "compiler/check/declared.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "compiler/check/agreement.h"
#include "compiler/check/constants.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/runs.h"
#include "compiler/check/types.h"
#include "compiler/model/presentation.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::check {
namespace {

bool is_numeric(const Type& type) { return type.is(TypeKind::Number) || type.is(TypeKind::Dice); }

bool has_scale(const Type& type) { return !type.measure.is_plain() || !type.size.is_one(); }

// Only for a formula that `fold` takes, and so is small.
bool names_a_measure(const Expr& formula) {
  return has_scale(formula.type) ||
         std::ranges::any_of(formula.operands,
                             [](const ExprPtr& operand) { return names_a_measure(*operand); });
}

// The value of a number or dice that is written without a measure, where it takes the target's.
std::optional<Value> bare_value(const Operand& operand, const Target& target) {
  const Type& type = operand.type();
  const bool bare = target.takes_bare && is_numeric(type) && is_numeric(target.type) &&
                    type.measure.is_plain() && type.flavor != Flavor::Percent &&
                    has_scale(target.type);
  auto value = bare ? fold(*operand.value) : std::nullopt;
  if (!value || value->is<Missing>()) return std::nullopt;
  // A plain amount already fits a measure such as `min per h`, unless it is a bare one.
  if (target.type.measure.is_plain() && names_a_measure(*operand.value)) return std::nullopt;
  if (target.type.is(type.kind)) return value;
  if (value->is<double>()) return Value(Dice{0, 0, value->as<double>()});
  return std::nullopt;
}

// The same two operands with `*` and `/` exchanged, if that gives the wanted measure.
std::optional<std::string> with_other_operator(const Expr& value, const Measure& wanted) {
  const bool multiplies = value.op == Op::Multiply;
  if (!multiplies && value.op != Op::Divide) return std::nullopt;
  const Expr& left = value[0];
  const Expr& right = value[1];
  const Measure other =
      multiplies ? left.type.measure / right.type.measure : left.type.measure * right.type.measure;
  const bool written = left.span && right.span && left.span.begin == value.span.begin &&
                       right.span.end == value.span.end && left.span.end < right.span.begin;
  if (other != wanted || !written) return std::nullopt;
  return fmt::format("{} {} {}", left.span.one_line(), multiplies ? '/' : '*',
                     right.span.one_line());
}

ExprPtr report_misfit(Context& context, const Operand& operand, const Target& target) {
  const Type& type = operand.type();
  Diagnostic problem = error(fmt::format("{} needs {}, but this is {}", target.what,
                                         target.type.description(), type.description()))
                           .at(operand.span, label_of(type));
  if (is_numeric(type) && is_numeric(target.type) &&
      !suggest_measure(problem, operand, target.type)) {
    if (type.is(TypeKind::Dice) && target.type.is(TypeKind::Number)) {
      problem.suggest(fmt::format("`mean({})` is the average roll", operand.quoted()))
          .replace(operand.span, fmt::format("mean({})", operand.span.text()));
    } else if (const auto other = with_other_operator(*operand.value, target.type.measure);
               other && type.measure != target.type.measure) {
      problem.suggest(fmt::format("did you mean `{}`?", *other));
      if (operand.value->span == operand.span && operand.span.text() == operand.span.one_line())
        problem.replace(operand.span, *other);
    } else if (type.measure != target.type.measure) {
      problem.suggest(fmt::format("multiply it by an amount in `{}`, or declare `{}`",
                                  (target.type.measure / type.measure).spelling(),
                                  type.settled().spelling()));
    }
  } else if (target.type.is(TypeKind::Text) && is_numeric(type)) {
    problem.suggest(fmt::format("to make it text, write `\"{{{}}}\"`", operand.quoted()));
  }
  return context.fail(problem);
}

ExprPtr report_missing(Context& context, const Operand& operand, const Target& target) {
  const std::string allow = fmt::format("declare `{}`", target.type.or_missing().spelling());
  const bool always = operand.is(TypeKind::None);
  return context.fail(
      error(fmt::format("{} cannot be missing, but this {}", target.what,
                        always ? "is `none`" : "may be"))
          .at(operand.span, always ? "" : "may be missing")
          .suggest(always ? "to allow it, " + allow : "give a fallback with `??`, or " + allow));
}

// As in a cell, `30` is far more often a slip for `30%` than 3000%.
bool is_unclear_percent(const Operand& operand, const Target& target) {
  if (!target.takes_bare || target.type.flavor != Flavor::Percent) return false;
  const std::string_view text = operand.span.text();
  const auto number = fold_number(*operand.value);
  return number && std::fabs(*number) > 1 &&
         text.find_first_not_of("-0123456789._") == std::string_view::npos;
}

ExprPtr report_unclear_percent(Context& context, const Operand& operand, const Target& target) {
  const std::string text = operand.quoted();
  return context.fail(
      error(fmt::format("{0} is a percentage, and `{1}` could mean {1}% or {1} times the whole",
                        target.what, text))
          .at(operand.span)
          .suggest(fmt::format("write it with a percent sign, as in `{}%`", text)));
}

ExprPtr guarded(Context& context, const Operand& operand, std::optional<bool> known,
                const ExprPtr& condition, const std::string& rule) {
  if (known == true) return operand.value;
  if (known) {
    const Value value = from_base(fold(*operand.value).value_or(Missing{}), operand.type());
    Format format = operand.type().format();
    format.decimals.reset();
    return context.fail(
        error(fmt::format("{}, but it is {}", rule, show_value(value, format))).at(operand.span));
  }
  Type unrounded = operand.type();
  unrounded.decimals.reset();
  const ExprPtr message =
      build::concatenate({build::text(rule + ", but it is "),
                          build::shown_text(context.model, exactly(operand.value, unrounded))});
  return build::require(operand.value, condition, message, operand.span);
}

ExprPtr require_whole(Context& context, const Operand& operand, const Target& target) {
  const Type& type = target.type;
  std::optional<bool> known;
  if (const auto number = fold_number(*operand.value)) {
    known = nearly_whole(type.size.from_base(*number));
  }
  const ExprPtr amount =
      type.size.is_one()
          ? retyped(operand.value, Type::number())
          : build::arithmetic(Op::Divide, {operand.value, build::number(type.size.to_base(1))});
  const ExprPtr infinity = build::number(std::numeric_limits<double>::infinity());
  const ExprPtr whole =
      build::both(build::test(Op::Equal, {amount, build::arithmetic(Op::Round, {amount})}),
                  build::test(Op::Less, {build::arithmetic(Op::Abs, {amount}), infinity}));
  return guarded(context, operand, known, whole, target.what + " must be a whole number");
}

ExprPtr require_range(Context& context, const Operand& operand, const Target& target,
                      const Interval& range) {
  const Type type = target.type.never_missing();
  const double low = type.size.to_base(range.low);
  const double high = type.size.to_base(range.high);
  std::optional<bool> known;
  if (const auto number = fold_number(*operand.value)) {
    known = !clearly_less(*number, low) && !clearly_less(high, *number);
  }
  const ExprPtr inside = build::test(
      Op::Between, {operand.value, build::constant(low, type), build::constant(high, type)});
  Format format = type.format();
  format.decimals.reset();
  return guarded(context, operand, known, inside,
                 fmt::format("{} must be between {} and {}", target.what,
                             show_value(range.low, format), show_value(range.high, format)));
}

ExprPtr fit_number(Context& context, const Operand& operand, const Target& target) {
  if (is_unclear_percent(operand, target)) return report_unclear_percent(context, operand, target);
  const Type& type = operand.type();
  const bool already_whole = type.flavor == Flavor::Int && type.size == target.type.size;
  Operand result = {exactly(operand.value, target.type), operand.span};
  if (target.type.flavor == Flavor::Int && !already_whole) {
    result.value = require_whole(context, result, target);
  }
  if (target.range && !result.failed()) {
    result.value = require_range(context, result, target, *target.range);
  }
  return result.value;
}

ExprPtr fit_list(Context& context, const Operand& operand, const Target& target) {
  const Target of_item = {target.type.item(), "an item of " + target.what, target.range,
                          target.takes_bare};
  if (operand.value->op == Op::MakeList) {
    std::vector<ExprPtr> items;
    for (const ExprPtr& item : operand.value->operands) {
      // A function's input stands wherever it is named, so a few lines can nest a vast list.
      if (item->op == Op::MakeList && !may_inline(context)) return failure();
      const bool written_here = operand.value->span == operand.span && item->op == Op::Constant;
      items.push_back(fit_to(context, {item, written_here ? item->span : operand.span}, of_item));
      if (items.back()->type.is_error()) return items.back();
    }
    return make(Op::MakeList, target.type, operand.span, std::move(items));
  }
  const Clause clause = build::over(operand.value, kGuardedItem);
  ExprPtr item = fit_to(context, {clause.variable, operand.span}, of_item);
  if (item->type.is_error()) return item;
  const bool only_converts =
      item == clause.variable || (item->op == Op::Convert && item->operands[0] == clause.variable);
  return exactly(only_converts ? operand.value : build::each({&clause, 1}, item, operand.span),
                 target.type);
}

bool converts(const Type& from, const Type& to) {
  if (from.is(TypeKind::Number) && is_numeric(to)) {
    return from.measure == to.measure || from.flavor == Flavor::AnyMeasure;
  }
  return same_values(from, to) || (from.is_textual() && to.is_textual()) ||
         (from.is(TypeKind::List) && to.is(TypeKind::List));
}

}  // namespace

ExprPtr fit_to(Context& context, const Operand& operand, const Target& target) {
  const Type& type = target.type;
  if (operand.failed() || type.is_error()) return failure();
  if (operand.type().runs != Runs::None) {
    return context.fail(misplaced_runs(operand).note(
        fmt::format("{} declares a type, and only a name without one can hold runs", target.what)));
  }
  if (const auto bare = bare_value(operand, target)) {
    const ExprPtr measured = literal(to_base(*bare, type), type.derived(), operand.span);
    return fit_to(context, {measured, operand.span}, {type, target.what, target.range});
  }
  const bool is_key = type.is(TypeKind::Row) && may_be_key(operand.type());
  if (!is_key && !operand.is(TypeKind::None) && !converts(operand.type(), type)) {
    return report_misfit(context, operand, target);
  }
  if (operand.type().optional && !type.optional) return report_missing(context, operand, target);
  if (is_key) {
    return exactly(find_row(context, type.table, {&operand, 1}, operand.span, false), type);
  }
  if (operand.is(TypeKind::None)) return exactly(operand.value, type);
  if (type.is(TypeKind::List)) return fit_list(context, operand, target);
  if (type.is(TypeKind::Number)) return fit_number(context, operand, target);
  const std::string* text = text_literal(*operand.value);
  if (text != nullptr && type.is(TypeKind::Choice)) {
    return exactly(choice_literal(context, {*text, operand.span}, type), type);
  }
  return exactly(operand.value, type);
}

std::optional<Value> fit_constant(Context& context, const Operand& operand, const Target& target) {
  const ExprPtr fitted = fit_to(context, operand, target);
  if (fitted->type.is_error()) return std::nullopt;
  // As written, so that no digit is lost on the way through base measures.
  if (auto bare = bare_value(operand, target)) return bare;
  if (const auto value = fold(*fitted)) return from_base(*value, target.type);
  context.fail(error(fmt::format("{} needs a value that is written out", target.what))
                   .at(operand.span)
                   .suggest("use only literals and arithmetic that has a result"));
  return std::nullopt;
}

ExprPtr literal(const Value& value, const Type& type, Span span) {
  if (!value.is<List>()) return build::constant(value, type, span);
  std::vector<ExprPtr> items;
  for (const Value& item : value.as<List>()) items.push_back(literal(item, type.item(), span));
  return make(Op::MakeList, type, span, std::move(items));
}

}  // namespace tare::check
