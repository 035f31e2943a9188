// The built-in functions of single numbers and of dice.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/formula.h"

namespace tare::check {
namespace {

ExprPtr plain_function(Call& call) {
  return call.takes_plain(0) ? call.result(Type::number()) : failure();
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

constexpr auto kNumberBuiltins = std::to_array<Builtin>({
    {"abs", "x", 1, 1, keeping_measure, Op::Abs},
    {"sign", "x", 1, 1, losing_measure, Op::Sign},
    {"min", "a, b", 1, kAnyNumber, choosing, Op::Min},
    {"max", "a, b", 1, kAnyNumber, choosing, Op::Max},
    {"clamp", "x, low, high", 3, 3, choosing, Op::Clamp},
    {"floor", "x, step", 1, 2, rounding, Op::Floor},
    {"ceil", "x, step", 1, 2, rounding, Op::Ceil},
    {"round", "x, step", 1, 2, rounding, Op::Round},
    {"trunc", "x, step", 1, 2, rounding, Op::Trunc},
    {"raw_floor", "x, step", 1, 2, rounding, Op::RawFloor},
    {"raw_ceil", "x, step", 1, 2, rounding, Op::RawCeil},
    {"round_even", "x, step", 1, 2, rounding, Op::RoundEven},
    {"float32", "x", 1, 1, keeping_measure, Op::Float32},
    {"mod", "a, b", 2, 2, keeping_measure, Op::Mod},
    {"sqrt", "x", 1, 1, square_root, Op::Sqrt},
    {"exp", "x", 1, 1, plain_function, Op::Exp},
    {"log", "x", 1, 1, plain_function, Op::Log},
    {"log2", "x", 1, 1, plain_function, Op::Log2},
    {"log10", "x", 1, 1, plain_function, Op::Log10},
    {"sin", "x", 1, 1, plain_function, Op::Sin},
    {"cos", "x", 1, 1, plain_function, Op::Cos},
    {"atan2", "y, x", 2, 2, losing_measure, Op::Atan2},
    {"dice", "count, sides, bonus", 2, 3, make_dice, Op::MakeDice},
    {"at_least", "dice, amount", 2, 2, at_least, Op::AtLeast},
});

}  // namespace

std::span<const Builtin> number_builtins() { return kNumberBuiltins; }

}  // namespace tare::check
