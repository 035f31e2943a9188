// Checks dice, and says what to write where their mean would give a wrong answer.
#include "compiler/check/dice.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/constants.h"
#include "compiler/check/types.h"
#include "support/values/dice.h"
#include "support/values/value_text.h"

namespace tare::check {
namespace {

bool is_dice(const Operand& operand) { return operand.is(TypeKind::Dice); }

// `2d20kh1` for `max(1d20, 1d20)`. Empty unless all are the same single die.
std::string keeping_one(Op op, std::span<const Operand> operands) {
  const std::optional<Value> first = fold(*operands.front().value);
  const auto is_alike = [&](const Operand& operand) { return fold(*operand.value) == first; };
  if (!first || !first->is<Dice>() || !std::ranges::all_of(operands, is_alike)) return {};
  const Dice& die = first->as<Dice>();
  if (die.count != 1) return {};
  const std::optional<Dice> kept = dice_of({{.sides = static_cast<int64_t>(die.sides),
                                             .kept = op == Op::Max ? 1 : -1,
                                             .count = std::ssize(operands)}},
                                           die.bonus);
  return kept ? show_dice(*kept) : "";
}

}  // namespace

ExprPtr dice_literal(Context& context, const syntax::Expr& expr) {
  const Type type = measured_type(context, TypeKind::Dice, expr.measure);
  if (type.is_error()) return failure();
  Dice dice{expr.number, expr.sides, 0};
  if (expr.kept != 0 || expr.explodes) {
    dice = dice_of({{.sides = static_cast<int64_t>(expr.sides),
                     .kept = expr.kept,
                     .explodes = expr.explodes,
                     .count = static_cast<int64_t>(expr.number)}})
               .value_or(dice);
  }
  return build::constant(dice, type, expr.span);
}

ExprPtr dice_part(Context& context, const ExprPtr& dice, const syntax::Name& name, Span span) {
  constexpr auto kParts = std::to_array<std::string_view>({"count", "sides", "bonus"});
  const int64_t index = std::distance(kParts.begin(), std::ranges::find(kParts, name.text));
  if (index == std::ssize(kParts)) {
    return context.fail(error(fmt::format("dice have no `.{}`", name.text))
                            .at(name.span)
                            .suggest("they have `.count`, `.sides` and `.bonus`; for a roll, write "
                                     "`mean(...)`, `min(...)` or `max(...)`"));
  }
  const Type type = name.text == "bonus" ? Type::number(dice->type.measure) : Type::number();
  Expr part = *build::spreading(Op::DicePart, type, span, {dice});
  part.index = index;
  return make(std::move(part));
}

bool compares_dice(Context& context, Op op, const Operand& left, const Operand& right, Span span) {
  const auto has_size = [](const Operand& side) {
    return is_dice(side) || side.is(TypeKind::Number);
  };
  if (!(is_dice(left) || is_dice(right)) || !has_size(left) || !has_size(right)) return false;
  const bool is_strict = op == Op::Less || op == Op::Greater;
  const bool left_is_greater = op == Op::Greater || op == Op::GreaterEqual;
  const Operand& dice = is_dice(left) ? left : right;
  const Operand& other = is_dice(left) ? right : left;
  const bool wants_high = left_is_greater == is_dice(left);
  const std::string roll =
      is_dice(other) ? fmt::format("{} - {}", dice.quoted(), other.grouped()) : dice.quoted();
  std::string amount = is_dice(other) ? "0" : other.quoted();
  if (is_strict == wants_high) {
    const std::optional<double> number =
        is_dice(other) ? std::optional(0.0) : fold_number(*other.value);
    const std::string measure = dice.type().format().measure;
    amount = number && measure.empty()
                 ? show_number(*number + 1)
                 : fmt::format("{} + 1{}{}", amount, measure.empty() ? "" : " ", measure);
  }
  context.fail(
      error("dice are not one number, so they cannot be compared by size")
          .at(span)
          .suggest(fmt::format(
              "the chance of this is `{}at_least({}, {})`; in a `sim`, `roll({})` rolls them",
              wants_high ? "" : "1 - ", roll, amount, dice.quoted())));
  return true;
}

bool chooses_among_dice(Context& context, Op op, std::span<const Operand> operands, Span span) {
  const auto dice = std::ranges::find_if(operands, is_dice);
  if (dice == operands.end()) return false;
  Diagnostic problem =
      error(fmt::format("dice are not one number, so `{}` cannot choose by their size",
                        operation(op).name))
          .at(span);
  const std::string kept = op == Op::Clamp ? "" : keeping_one(op, operands);
  if (kept.empty()) {
    problem.suggest(
        fmt::format("in a `sim`, `roll({})` rolls them; `2d20kh1` keeps the higher of two dice, "
                    "and `2d20kl1` the lower",
                    dice->quoted()));
  } else {
    problem.suggest(fmt::format("to roll them all and keep the {}, write `{}`",
                                op == Op::Max ? "highest" : "lowest", kept));
  }
  context.fail(problem);
  return true;
}

}  // namespace tare::check
