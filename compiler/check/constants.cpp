// Folds the constants that the checker itself must know: options, exponents and bare literals.
#include "compiler/check/constants.h"

#include <cmath>

#include "compiler/check/types.h"
#include "compiler/kernel/portable_math.h"
#include "support/values/dice.h"
#include "support/values/tolerance.h"

namespace tare::check {
namespace {

double arithmetic(Op op, double a, double b) {
  if (op == Op::Add) return paper_sum(a, b);
  if (op == Op::Subtract) return paper_sum(a, -b);
  if (op == Op::Multiply) return a * b;
  return op == Op::Divide ? a / b : portable::pow(a, b);
}

std::optional<Value> fold_dice_sum(const Expr& formula) {
  const auto left = fold(formula[0]);
  const auto right = left ? fold(formula[1]) : std::nullopt;
  if (!left || !right || !left->is<Dice>() || !right->is<Dice>()) return std::nullopt;
  const auto sum = dice_sum(left->as<Dice>(), right->as<Dice>(), formula.op == Op::Subtract);
  return sum && std::isfinite(sum->bonus) ? std::optional<Value>(*sum) : std::nullopt;
}

std::optional<Value> fold_arithmetic(const Expr& formula) {
  if (formula[1].type.is(TypeKind::Dice)) return fold_dice_sum(formula);
  const auto left = fold(formula[0]);
  const auto right = left ? fold_number(formula[1]) : std::nullopt;
  if (!left || !right) return std::nullopt;
  if (left->is<Dice>()) {
    Dice dice = left->as<Dice>();
    dice.bonus = arithmetic(formula.op, dice.bonus, formula.type.size.from_base(*right));
    return std::isfinite(dice.bonus) ? std::optional<Value>(dice) : std::nullopt;
  }
  if (!left->is<double>()) return std::nullopt;
  const double result = arithmetic(formula.op, left->as<double>(), *right);
  const bool overflows = std::isinf(result) && std::isfinite(left->as<double>()) &&
                         std::isfinite(*right) && left->as<double>() != 0 && *right != 0;
  if (std::isnan(result) || overflows) return std::nullopt;
  return Value(result == 0 ? 0.0 : result);
}

std::optional<Value> fold_list(const Expr& formula) {
  List items;
  for (const ExprPtr& operand : formula.operands) {
    auto item = fold(*operand);
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return Value(std::move(items));
}

std::optional<Value> fold_conversion(const Expr& formula) {
  auto value = fold(formula[0]);
  if (!value || value->is<Missing>()) return value;
  const Type& from = innermost(formula[0].type);
  const Type& to = innermost(formula.type);
  if (to.is(TypeKind::Dice) && value->is<double>()) {
    return Value(Dice{0, 0, to.size.from_base(value->as<double>())});
  }
  const bool retagged =
      from.is(TypeKind::None) || same_values(from, to) || from.flavor == Flavor::AnyMeasure;
  return retagged ? value : std::nullopt;
}

Value scaled(const Value& value, const Type& type, double (Ratio::*scale)(double) const) {
  if (value.is<double>()) return (type.size.*scale)(value.as<double>());
  if (!value.is<List>()) return value;
  List items;
  for (const Value& item : value.as<List>()) items.push_back(scaled(item, type.item(), scale));
  return items;
}

}  // namespace

std::optional<Value> fold(const Expr& formula) {
  // Inside a function, operands are shared, so a deep formula can stand for a vast tree.
  constexpr int kTallest = 12;
  if (formula.height > kTallest) return std::nullopt;
  switch (formula.op) {
    case Op::Constant:
      return formula.value;
    case Op::Convert:
      return fold_conversion(formula);
    case Op::MakeList:
      return fold_list(formula);
    case Op::Negate: {
      const auto number = fold_number(formula[0]);
      return number ? std::optional<Value>(0 - *number) : std::nullopt;
    }
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Power:
      return fold_arithmetic(formula);
    default:
      return std::nullopt;
  }
}

std::optional<double> fold_number(const Expr& formula) {
  const auto value = fold(formula);
  if (!value || !value->is<double>()) return std::nullopt;
  return value->as<double>();
}

const std::string* text_literal(const Expr& formula) {
  if (formula.op != Op::Constant || !formula.type.is(TypeKind::Text)) return nullptr;
  return std::get_if<std::string>(&formula.value);
}

Value to_base(const Value& value, const Type& type) { return scaled(value, type, &Ratio::to_base); }

Value from_base(const Value& value, const Type& type) {
  return scaled(value, type, &Ratio::from_base);
}

}  // namespace tare::check
