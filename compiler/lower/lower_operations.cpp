// Lowers the operations on single numbers, dice and texts.
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"
#include "compiler/lower/overflow.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

std::vector<Term> parts_of(const std::vector<Scalars>& operands) {
  std::vector<Term> parts;
  for (const Scalars& operand : operands)
    parts.insert(parts.end(), operand.parts.begin(), operand.parts.end());
  return parts;
}

// The operations that are one routine and nothing more.
Routine routine_of(Op op) {
  switch (op) {
#define TARE_SAME_NAME(name) \
  case Op::name:             \
    return Routine::name;
    TARE_SAME_NAME(Sin)
    TARE_SAME_NAME(Cos)
    TARE_SAME_NAME(Join)
    TARE_SAME_NAME(Contains)
    TARE_SAME_NAME(StartsWith)
    TARE_SAME_NAME(EndsWith)
    TARE_SAME_NAME(Lower)
    TARE_SAME_NAME(Upper)
    TARE_SAME_NAME(Trim)
    TARE_SAME_NAME(TextLength)
    TARE_SAME_NAME(Split)
    TARE_SAME_NAME(Numbers)
#undef TARE_SAME_NAME
    default:
      return Routine::Concatenate;
  }
}

}  // namespace

// Only arithmetic passes on a number that is too large: as the value of anything else it is a
// fault.
std::vector<Unbounded> Lowering::unbounded(const Expr& expr, std::vector<Scalars>& operands) {
  std::vector<Unbounded> numbers;
  for (size_t at = 0; at < operands.size(); ++at) {
    const Expr* source = &expr[at];
    while (source->op == Op::Named || source->op == Op::Convert) source = &(*source)[0];
    const bool passes_on =
        source->op >= Op::Add && source->op <= Op::RoundEven && operands[at].unbounded;
    numbers.push_back(passes_on ? *operands[at].unbounded
                                : Overflow(graph_).held(operands[at].only()));
    operands[at].parts = {numbers.back().value};
  }
  return numbers;
}

Scalars Lowering::comparison(const Expr& expr) {
  std::vector<Scalars> operands = lower_operands(expr);
  const Type& type = expr[0].type;
  if (type.is(TypeKind::Number) && expr.op != Op::Within) {
    const std::vector<Term> values = Overflow(graph_).for_comparing(unbounded(expr, operands));
    const Term is_missing = scalars_.spread(scalars_.of(expr.type, {}), operands, true).missing;
    for (size_t at = 0; at < operands.size(); ++at)
      operands[at].parts = {graph_.select(is_missing, operands[at].only(), values[at])};
  }
  const auto less = [&](size_t left, size_t right) {
    const Term a = operands[left].only();
    const Term b = operands[right].only();
    if (type.is(TypeKind::Number)) return math_.less(a, b);
    if (type.is(TypeKind::Text)) return graph_.call(Routine::TextLess, Kind::Bool, {a, b});
    return graph_.apply(KernelOp::IntLess, a, b);
  };
  const auto equal = [&](size_t left, size_t right) {
    Term all = graph_.boolean(true);
    for (size_t part = 0; part < operands[left].parts.size(); ++part) {
      const Term a = operands[left].parts[part];
      const Term b = operands[right].parts[part];
      if (a->kind == Kind::Bool) return graph_.select(a, b, graph_.negation(b));
      all = graph_.both(
          all, a->kind == Kind::Float ? math_.equal(a, b) : graph_.apply(KernelOp::IntEqual, a, b));
    }
    return all;
  };
  const auto within = [&] {
    const Term value = operands[0].only();
    const Term target = operands[2].only();

    const Term near =
        math_.less_or_equal(math_.abs(math_.subtract(value, target)), allowance(expr, operands));
    return graph_.select(graph_.both(math_.is_finite(value), math_.is_finite(target)), near,
                         graph_.apply(KernelOp::Equal, value, target));
  };
  const auto outcome = [&] {
    switch (expr.op) {
      case Op::Equal:
        return equal(0, 1);
      case Op::NotEqual:
        return graph_.negation(equal(0, 1));
      case Op::Less:
        return less(0, 1);
      case Op::LessEqual:
        return graph_.negation(less(1, 0));
      case Op::Greater:
        return less(1, 0);
      case Op::GreaterEqual:
        return graph_.negation(less(0, 1));
      case Op::Between:
        return graph_.negation(graph_.either(less(0, 1), less(2, 0)));
      default:
        return within();
    }
  };
  Scalars result = scalars_.of(expr.type, {outcome()});
  result.margin = closeness(expr, operands);
  return scalars_.spread(std::move(result), operands, false);
}

Term Lowering::allowance(const Expr& within, const std::vector<Scalars>& operands) {
  const bool is_relative = within[1].type.flavor == Flavor::Percent;
  return is_relative ? math_.multiply(operands[1].only(), math_.abs(operands[2].only()))
                     : operands[1].only();
}

Scalars Lowering::arithmetic(const Expr& expr) {
  std::vector<Scalars> operands = lower_operands(expr);
  Overflow overflow(graph_);
  const Unbounded number =
      overflow.apply(expr.op, unbounded(expr, operands),
                     [&](const std::vector<Term>& x) { return number_operation(expr.op, x); });
  Scalars result = scalars_.of(expr.type, {overflow.checked(number)});
  if (!number.overflowed->is_false()) result.unbounded = std::make_shared<const Unbounded>(number);
  result.margin = margin_of_operation(expr.op, operands, result.only());
  return scalars_.spread(std::move(result), operands, true);
}

Term Lowering::number_operation(Op op, const std::vector<Term>& x) {
  switch (op) {
    case Op::Add:
      return math_.sum(x[0], x[1]);
    case Op::Subtract:
      return math_.subtract(x[0], x[1]);
    case Op::Multiply:
      return math_.multiply(x[0], x[1]);
    case Op::Divide:
      return math_.divide(x[0], x[1]);
    case Op::Power:
      return math_.power(x[0], x[1]);
    case Op::Negate:
      return graph_.apply(KernelOp::Negate, x[0]);
    case Op::Abs:
      return math_.abs(x[0]);
    case Op::Sign:
      return math_.sign(x[0]);
    case Op::Min:
      return math_.extreme(KernelOp::Min, x[0], x[1]);
    case Op::Max:
      return math_.extreme(KernelOp::Max, x[0], x[1]);
    case Op::Clamp:
      return math_.undefined_if(
          math_.less(x[2], x[1]),
          math_.extreme(KernelOp::Min, math_.extreme(KernelOp::Max, x[0], x[1]), x[2]));
    case Op::Mod:
      return math_.modulo(x[0], x[1]);
    case Op::Sqrt:
      return graph_.apply(KernelOp::Sqrt, x[0]);
    case Op::Float32:
      return graph_.apply(KernelOp::Float32, x[0]);
    case Op::Exp:
      return graph_.apply(KernelOp::Exp, x[0]);
    case Op::Log:
      return math_.logarithm(KernelOp::Log, x[0]);
    case Op::Log2:
      return math_.logarithm(KernelOp::Log2, x[0]);
    case Op::Log10:
      return math_.logarithm(KernelOp::Log10, x[0]);
    case Op::Atan2:
      return graph_.call(Routine::Atan2, Kind::Float,
                         {math_.unsigned_zero(x[0]), math_.unsigned_zero(x[1])});
    case Op::Sin:
    case Op::Cos:
      return math_.wave(routine_of(op), x[0]);
    default:
      return rounded(op, x);
  }
}

Term Lowering::rounded(Op op, const std::vector<Term>& x) {
  const Term step = x.size() > 1 ? math_.abs(x[1]) : graph_.number(1);
  const Term steps = math_.divide(x[0], step);
  const auto whole = [&] {
    switch (op) {
      case Op::Floor:
        return math_.snapped(KernelOp::Floor, steps);
      case Op::Ceil:
        return math_.snapped(KernelOp::Ceil, steps);
      case Op::Trunc:
        return math_.snapped(KernelOp::Trunc, steps);
      case Op::Round:
        return math_.round(steps);
      case Op::RawFloor:
        return graph_.apply(KernelOp::Floor, steps);
      case Op::RawCeil:
        return graph_.apply(KernelOp::Ceil, steps);
      default:
        return graph_.apply(KernelOp::RoundEven, steps);
    }
  };
  return math_.multiply(whole(), step);
}

Scalars Lowering::dice_operation(const Expr& expr) {
  const std::vector<Scalars> operands = lower_operands(expr);
  const std::vector<Term> x = parts_of(operands);
  const Ratio size = (expr.type.is(TypeKind::Dice) ? expr.type : expr[0].type).size;
  const auto in_base = [&](Term amount) {
    return math_.to_base(amount, size.numerator, size.denominator);
  };
  const auto in_dice = [&](Term amount) {
    return math_.to_base(amount, size.denominator, size.numerator);
  };
  const auto whole_up_to = [&](Term term, int64_t most) {
    return graph_.both(
        math_.is_whole(term),
        graph_.both(math_.less_or_equal(graph_.number(0), term),
                    math_.less_or_equal(term, graph_.number(static_cast<double>(most)))));
  };
  const Term one = graph_.number(1);
  Scalars result = scalars_.of(expr.type, {});
  Term invalid = graph_.boolean(false);
  switch (expr.op) {
    case Op::MakeDice: {
      const Term has_sides = graph_.either(math_.less_or_equal(one, x[1]), math_.less(x[0], one));
      invalid = graph_.negation(
          graph_.both(has_sides, graph_.both(whole_up_to(x[0], limits::kDiceCount),
                                             whole_up_to(x[1], limits::kDiceSides))));
      const auto valid = [&](Term term) {
        return graph_.select(invalid, graph_.number(0), graph_.apply(KernelOp::RoundEven, term));
      };
      result.parts = {valid(x[0]), valid(x[1]), in_dice(x[2])};
      break;
    }
    case Op::Add:
    case Op::Subtract:
      result.parts = {x[0], x[1], number_operation(expr.op, {x[2], in_dice(x[3])})};
      invalid = math_.is_nan(result.parts[2]);
      break;
    case Op::DiceMean:
      result.parts = {in_base(math_.add(
          math_.divide(math_.multiply(x[0], math_.add(x[1], one)), graph_.number(2)), x[2]))};
      break;
    case Op::DiceMin:
      result.parts = {in_base(math_.add(x[0], x[2]))};
      break;
    case Op::DiceMax:
      result.parts = {in_base(math_.add(math_.multiply(x[0], x[1]), x[2]))};
      break;
    case Op::DiceVariance: {
      const Term per_die = graph_.apply(KernelOp::Subtract, math_.multiply(x[1], x[1]), one);
      result.parts = {
          in_base(in_base(math_.divide(math_.multiply(x[0], per_die), graph_.number(12))))};
      break;
    }
    default:
      result.parts = {graph_.call(Routine::AtLeast, Kind::Float,
                                  {x[0], x[1], math_.subtract(in_dice(x[3]), x[2])})};
  }
  return scalars_.found(scalars_.spread(std::move(result), operands, false), invalid, false);
}

Scalars Lowering::text_operation(const Expr& expr) {
  const std::vector<Scalars> operands = lower_operands(expr);
  Scalars result = scalars_.of(expr.type, {});
  if (expr.op == Op::Show || expr.op == Op::ExactText) {
    result.parts = {shown(operands[0], expr[0].type, expr.op)};
  } else {
    const Term call =
        graph_.call_several(routine_of(expr.op), part_kinds(expr.type), parts_of(operands));
    for (Word part = 0; part < std::ssize(call->results); ++part)
      result.parts.push_back(graph_.result(call, part));
  }
  return scalars_.spread(std::move(result), operands, false);
}

Term Lowering::shown(const Scalars& value, const Type& type, Op op) {
  if (type.is(TypeKind::Dice)) return graph_.call(Routine::ShowDice, Kind::Int, value.parts);
  const Term amount = math_.to_base(value.only(), type.size.denominator, type.size.numerator);
  if (op == Op::ExactText) return graph_.call(Routine::ExactNumber, Kind::Int, {amount});
  return graph_.call(Routine::ShowNumber, Kind::Int,
                     {amount, graph_.integer(type.decimals.value_or(-1)),
                      graph_.integer(type.flavor == Flavor::Percent ? 1 : 0)});
}

}  // namespace tare::plan
