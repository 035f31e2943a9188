// Undoes the checker's expansions where code has a plainer way, and expands what code lacks.
#include "runtime/analysis/generate/prepare.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "runtime/analysis/generate/expansions.h"
#include "runtime/analysis/generate/shapes.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::generate {
namespace {

bool is_number(const Expr& formula, double number) {
  return formula.op == Op::Constant && formula.value == Value(number);
}

ExprPtr arithmetic(Op op, const ExprPtr& a, const ExprPtr& b) {
  if (is_number(*b, 1)) return a;
  return op == Op::Multiply && is_number(*a, 1) ? b : build::arithmetic(op, {a, b});
}

ExprPtr scaled(const ExprPtr& amount, double numerator, double denominator) {
  if (numerator == denominator) return amount;
  if (amount->type.is(TypeKind::List)) {
    const Clause clause = build::over(amount);
    return build::each({&clause, 1}, scaled(clause.variable, numerator, denominator));
  }
  return arithmetic(Op::Divide, arithmetic(Op::Multiply, amount, build::number(numerator)),
                    build::number(denominator));
}

// What is left once a condition that is a constant has decided; null if there is no such condition.
// Compilers warn of the code that it would leave unreachable.
ExprPtr decided(const Expr& formula) {
  const auto truth = [&](size_t at) {
    return formula[at].op == Op::Constant ? std::get_if<bool>(&formula[at].value) : nullptr;
  };
  if (formula.op == Op::Present && formula[0].op == Op::Variable && !formula[0].type.optional &&
      !formula[0].type.is(TypeKind::Number))
    return build::boolean(true);
  if (formula.op == Op::Not && truth(0) != nullptr) return build::boolean(!*truth(0));
  if (formula.op == Op::If && truth(0) != nullptr)
    return held_as(formula.operands[*truth(0) ? 1 : 2], formula.type);
  if (formula.op != Op::And && formula.op != Op::Or) return nullptr;
  const bool leaves_it_open = formula.op == Op::And;
  if (truth(0) != nullptr) return formula.operands[*truth(0) == leaves_it_open ? 1 : 0];
  return truth(1) != nullptr && *truth(1) == leaves_it_open ? formula.operands[0] : nullptr;
}

ExprPtr in_steps(Expr rounding) {
  ExprPtr step = rounding.operands[1];
  if (step->op != Op::Constant || !step->value.is<double>() || step->value.as<double>() < 0)
    step = build::arithmetic(Op::Abs, {step});
  return arithmetic(
      Op::Multiply,
      build::arithmetic(rounding.op, {arithmetic(Op::Divide, rounding.operands[0], step)}), step);
}

}  // namespace

ExprPtr to_base(const ExprPtr& amount, const Type& type) {
  return is_scaled(type)
             ? scaled(amount, leaf_of(type).size.numerator, leaf_of(type).size.denominator)
             : amount;
}

ExprPtr from_base(const ExprPtr& amount, const Type& type) {
  return is_scaled(type)
             ? scaled(amount, leaf_of(type).size.denominator, leaf_of(type).size.numerator)
             : amount;
}

ExprPtr held_as(const ExprPtr& value, const Type& type) {
  if (!value->type.is(TypeKind::List) || !type.is(TypeKind::List) ||
      shape_of(value->type.item()) == shape_of(type.item()))
    return value;
  if (value->op == Op::MakeList && value->operands.empty())
    return make(Op::MakeList, type.never_missing(), value->span);
  const Clause clause = build::over(value);
  const ExprPtr item = clause.variable->type.is(TypeKind::List)
                           ? held_as(clause.variable, type.item())
                           : clause.variable;
  return build::each({&clause, 1}, build::convert(item, type.item()));
}

ExprPtr Preparer::operator()(const ExprPtr& formula) {
  if (const auto known = prepared_.find(formula); known != prepared_.end()) return known->second;
  ExprPtr prepared = rewritten(formula);
  return prepared_[formula] = prepared;
}

ExprPtr Preparer::rewritten(const ExprPtr& formula) {
  const Op op = formula->op;
  if (op == Op::Variable || op == Op::Constant) return formula;
  if (op == Op::Previous || op == Op::Next) return (*this)(neighbour(model_, *formula));
  if (op == Op::Item && (*formula)[0].op == Op::First) return (*this)(best_item(*formula));
  if (op == Op::Require && formula->operands.size() > 2) {
    const ExprPtr& condition = formula->operands[1];
    const bool always_holds =
        is_constant(*condition) &&
        data_.outcomes(build::once(), condition).front() == Value(List(1, Value(true)));
    return (*this)(always_holds ? formula->operands[0] : plain_requirement(*formula));
  }
  if (op == Op::Lookup && formula->operands.size() > 2) return (*this)(band_search(*formula));
  if (const ExprPtr chain = op == Op::Any ? among_few(*formula) : nullptr) return (*this)(chain);
  Expr copy = *formula;
  if (op == Op::Show || op == Op::ExactText) {
    const Type& shown = (*formula)[0].type;
    copy.value = shown.flavor == Flavor::Percent;
    copy.index = shown.decimals.value_or(-1);
    copy.operands = {from_base((*this)(formula->operands[0]), shown)};
    return make(std::move(copy));
  }
  if (op == Op::Within) copy.index = is_relative(*formula) ? 1 : 0;
  if (copy.call)
    copy.operands.insert(copy.operands.end(), copy.call->inputs.begin(), copy.call->inputs.end());
  for (ExprPtr& operand : copy.operands) operand = (*this)(operand);
  return simplified(std::move(copy));
}

ExprPtr Preparer::simplified(Expr formula) {
  std::vector<ExprPtr>& operands = formula.operands;
  const bool is_numeric = formula.type.is(TypeKind::Number);
  if ((formula.type.is(TypeKind::Dice) || formula.op == Op::Numbers) && is_written_out(formula)) {
    try {
      return build::constant(data_.value_of(make(formula)), formula.type, formula.span);
    } catch (const Error&) {
      // It is a fault, which the code finds if it ever comes to it.
      return make(std::move(formula));
    }
  }
  if (family_of(formula.op) == Family::Comparison && is_written_out(formula) &&
      !formula.type.optional)
    return build::constant(data_.value_of(make(formula)), formula.type, formula.span);
  if (ExprPtr rest = decided(formula)) return rest;
  if (trait_of(formula.op) == Trait::Rounds && operands.size() > 1)
    return in_steps(std::move(formula));
  switch (formula.op) {
    case Op::Named:
      if (!formula.call && formula.name.empty()) return operands[0];
      break;
    case Op::Convert:
      if (formula[0].type.is(TypeKind::List)) return held_as(operands[0], formula.type);
      if (shape_of(formula[0].type.never_missing()) == shape_of(formula.type.never_missing()) &&
          formula[0].type.optional == formula.type.optional && !formula[0].type.is(TypeKind::None))
        return operands[0];
      break;
    case Op::If:
    case Op::Fallback:
      for (size_t at = formula.op == Op::If ? 1 : 0; at < operands.size(); ++at)
        operands[at] = held_as(operands[at], formula.type);
      break;
    case Op::MakeList:
      for (ExprPtr& item : operands) item = held_as(item, formula.type.item());
      break;
    case Op::Multiply:
    case Op::Divide:
      if (is_number(formula[0], 1) || is_number(formula[1], 1))
        return arithmetic(formula.op, operands[0], operands[1]);
      break;
    case Op::Power:
      if (is_number(formula[1], 1)) return operands[0];
      if (is_number(formula[1], 2)) return arithmetic(Op::Multiply, operands[0], operands[0]);
      break;
    case Op::Column:
    case Op::SourceCell:
    case Op::Param:
    case Op::Let:
      return read(std::move(formula));

    case Op::Find:
      return found(std::move(formula));
    case Op::Equal:
    case Op::NotEqual:
      return compared(std::move(formula));
    default:
      break;
  }
  // Dice count in their own measure.
  const bool has_dice = !operands.empty() && formula[0].type.is(TypeKind::Dice);
  const Ratio size = has_dice ? formula[0].type.size : formula.type.size;
  const auto into_dice = [&](ExprPtr& amount) {
    amount = scaled(amount, size.denominator, size.numerator);
  };
  if (formula.type.is(TypeKind::Dice) && formula.op != Op::Successes && formula.op != Op::Named &&
      operands.back()->type.is(TypeKind::Number))
    into_dice(operands.back());
  if (formula.op == Op::AtLeast) into_dice(operands[1]);
  const bool is_amount = has_dice && is_numeric && formula.op != Op::AtLeast &&
                         (formula.op != Op::DicePart || formula.index == 2);
  const bool is_squared = formula.op == Op::DiceVariance;
  ExprPtr made = make(std::move(formula));
  if (is_amount) made = scaled(made, size.numerator, size.denominator);
  return is_squared ? scaled(made, size.numerator, size.denominator) : made;
}

// The same read is the same node, so that code works it out once.
ExprPtr Preparer::read(Expr formula) {
  ExprPtr& known =
      reads_[{formula.op, formula.index, formula.operands.empty() ? nullptr : &formula[0]}];
  if (known) return known;
  const bool is_computed =
      formula.op == Op::Let ? data_.holding_of_let(formula.index) == Holding::Computed
                            : formula.op == Op::Column &&
                                  data_.holding({formula.table, static_cast<int>(formula.index)}) ==
                                      Holding::Computed;
  const ExprPtr node = make(std::move(formula));
  return known = is_computed ? node : to_base(node, node->type);
}

ExprPtr Preparer::found(Expr find) {
  const Table& table = model_.tables[find.table];
  if (table.keys.empty()) {
    find.op = Op::Item;
    find.operands.insert(find.operands.begin(), build::rows(model_, find.table));
    return make(std::move(find));
  }
  if (goes_by_position(table)) {
    throw Error(
        error("generated code cannot find a row by a key that is dice, or that may be missing")
            .at(find.span)
            .suggest("pick the row out with `argmax` or `argmin`, or keep some with `where`"));
  }
  std::vector<ExprPtr> keys;
  for (size_t at = 0; at < table.keys.size(); ++at) {
    for (ExprPtr& part :
         index_keys(model_, from_base(find.operands[at], table.columns[table.keys[at]].type)))
      keys.push_back(std::move(part));
  }
  find.operands = std::move(keys);
  return make(std::move(find));
}

// A copy of a row that the game has changed is still that row.
ExprPtr Preparer::compared(Expr comparison) {
  for (ExprPtr& side : comparison.operands) {
    if (!side->type.is(TypeKind::Row)) continue;
    const std::vector<ExprPtr> keys = index_keys(model_, side);
    side = keys.size() == 1 ? keys.front() : build::arithmetic(Op::Position, {side});
  }
  const Expr& left = comparison[0];
  const Expr& right = comparison[1];
  if (left.op == Op::Convert && left[0].type.is(TypeKind::Choice) && right.op == Op::Constant &&
      right.value.is<std::string>() &&
      std::ranges::count(*left[0].type.names, right.value.as<std::string>()) > 0) {
    comparison.operands = {left.operands[0],
                           build::constant(right.value, left[0].type.never_missing())};
  }
  return make(std::move(comparison));
}

}  // namespace tare::generate
