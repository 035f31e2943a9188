// The built-in functions of single numbers and of dice.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/dice.h"
#include "compiler/check/formula.h"

namespace tare::check {
namespace {

ExprPtr plain_function(Call& call) {
  for (size_t input = 0; input < call.inputs.size(); ++input) {
    if (!call.takes_plain(input)) return failure();
  }
  return call.result(Type::number());
}

// Inputs of one measure, and a result in the same.
ExprPtr keeping_measure(Call& call) {
  if (!call.takes_all(TypeKind::Number)) return failure();
  const Type type = call.unified(call.inputs);
  return type.is_error() ? failure() : call.result(measure_only(type));
}

ExprPtr losing_measure(Call& call) {
  if (!call.takes_all(TypeKind::Number) || call.unified(call.inputs).is_error()) return failure();
  return call.result(Type::number());
}

ExprPtr square_root(Call& call) {
  if (!call.takes(0, TypeKind::Number)) return failure();
  return call.result(raised_type(call.context, call.inputs[0], 0.5, call.span));
}

ExprPtr rounding(Call& call) {
  const Operand& value = call.inputs[0];
  if (call.inputs.size() == 2 || !value.is(TypeKind::Number) || value.type().measure.is_plain()) {
    return keeping_measure(call);
  }
  const std::string measure = value.type().format().measure;
  const std::string step = ", 1 " + measure;
  Diagnostic problem =
      error(fmt::format("{} needs a step to round {}", call.user(), value.type().description()))
          .at(value.span, label_of(value.type()))
          .suggest("give the step as a second input, in the same measure");
  if (can_follow_number(measure)) {
    problem
        .suggest(fmt::format("say what to round to: `{}({}{})`", call.name, value.quoted(), step))
        .replace(value.span, std::string(value.span.text()) + step);
  }
  return call.context.fail(problem);
}

// `min`, `max` and `clamp`. A `one of` is ordered by its place on the list.
ExprPtr choosing(Call& call) {
  if (call.inputs.size() == 1) return extreme_of_one(call);
  if (chooses_among_dice(call.context, call.op, call.inputs, call.span)) return failure();
  const Type type = unify_ordered(call.context, call.inputs, call.user()).derived();
  if (type.is_error() || (type.is(TypeKind::Text) && !call.takes(0, TypeKind::Number))) {
    return failure();
  }
  const bool ordinal = type.is(TypeKind::Choice);
  const Type worked_in = ordinal ? Type::number() : type;
  std::vector<ExprPtr> values = values_of(call.inputs);
  if (ordinal) {
    for (ExprPtr& value : values) value = retyped(value, worked_in);
  }
  if (call.op == Op::Clamp) return retyped(call.node(call.op, worked_in, values), type);
  ExprPtr best = values.front();
  for (size_t at = 1; at < values.size() && !best->type.is_error(); ++at) {
    best =
        within_height(call.context, call.node(call.op, worked_in, {best, values[at]}), call.span);
  }
  return retyped(best, type);
}

ExprPtr make_dice(Call& call) {
  if (call.inputs.size() == 2) call.inputs.push_back({build::number(0), call.span});
  if (!call.takes_plain(0) || !call.takes_plain(1) || !call.takes(2, TypeKind::Number)) {
    return failure();
  }
  if (const Operand& bonus = call.inputs[2]; !bonus.type().size.is_one()) {
    const std::string measure = bonus.type().format().measure;
    return call.context.fail(
        error(fmt::format("`dice` cannot make dice that count in `{}`", measure))
            .at(bonus.span, fmt::format("measured in `{}`", measure))
            .suggest("divide the measure out of the bonus, and multiply each roll or mean by it"));
  }
  Type type = Type::of(TypeKind::Dice);
  type.measure = call.inputs[2].type().measure;
  return call.result(type);
}

ExprPtr at_least(Call& call) {
  if (!call.takes(0, TypeKind::Dice) || !call.takes(1, TypeKind::Number)) return failure();
  const Type& amount = call.inputs[1].type();
  if (amount.measure != call.inputs[0].type().measure && amount.flavor != Flavor::AnyMeasure) {
    return call.context.fail(mismatch("cannot compare {} with {}", call.inputs[0], call.inputs[1]));
  }
  return call.result(Type::number());
}

ExprPtr successes(Call& call) {
  if (!call.takes(0, TypeKind::Dice) || !call.takes_plain(1)) return failure();
  if (const Operand& dice = call.inputs[0]; !dice.type().measure.is_plain()) {
    return call.context.fail(
        error("`successes` needs dice without a measure").at(dice.span, label_of(dice.type())));
  }
  return call.result(Type::of(TypeKind::Dice));
}

ExprPtr ways_of_choosing(Call& call) {
  return call.takes_plain(0) && call.takes_plain(1) ? call.result(Type::number()) : failure();
}

}  // namespace

Builtins number_builtins() {
  Builtins all = {
      own(Op::Min, choosing, 1, kAnyNumber),
      own(Op::Max, choosing, 1, kAnyNumber),
      own(Op::Clamp, choosing),
      own(Op::Sqrt, square_root),
      own(Op::MakeDice, make_dice, 2, 3),
      own(Op::AtLeast, at_least),
      own(Op::Successes, successes),
      own(Op::Choose, ways_of_choosing),
  };
  for (const Operation& one : operations()) {
    if (one.trait == Trait::PlainNumbers) all.push_back(own(one.op, plain_function));
    if (one.trait == Trait::KeepsMeasure) all.push_back(own(one.op, keeping_measure));
    if (one.trait == Trait::DropsMeasure) all.push_back(own(one.op, losing_measure));
    if (one.trait == Trait::Rounds) all.push_back(own(one.op, rounding, 1, 2));
  }
  return all;
}

}  // namespace tare::check
