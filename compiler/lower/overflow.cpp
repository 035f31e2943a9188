// Works each operation out at both ends of what an overflowed operand may be: its bound, and
// infinity. A finite result stands if the two agree.
#include "compiler/lower/overflow.h"

#include <algorithm>
#include <limits>

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

constexpr double kLargest = std::numeric_limits<double>::max();
// Adding less than this to the largest float leaves it as it is.
constexpr double kLeastOverflowingTerm = 0x1p969;
// A result that can be no further from 0 than this is 0.
constexpr double kNegligible = 1e-200;

// From finite operands.
bool may_overflow(Op op, std::span<const Unbounded> operands) {
  const Bounds& a = operands.front().value->bounds;
  const Bounds& b = operands.back().value->bounds;
  const double smaller = std::min(a.magnitude(), b.magnitude());
  switch (op) {
    case Op::Add:
    case Op::Subtract:
      return smaller >= kLeastOverflowingTerm;
    case Op::Multiply:
      return smaller > 1;
    case Op::Divide:
      return !b.whole && std::max(b.low, -b.high) < 1;
    case Op::Power:
    case Op::Exp:
      return true;
    default:
      return trait_of(op) == Trait::Rounds && operands.size() > 1;
  }
}

}  // namespace

Term Overflow::is_inf(Term value) {
  if (!value->bounds.may_be_infinite()) return graph_.boolean(false);
  return graph_.apply(KernelOp::Less, graph_.number(kLargest),
                      value->bounds.low >= 0 ? value : math_.abs(value));
}

Term Overflow::is_zero(Term value) {
  if (!value->bounds.may_be_zero()) return graph_.boolean(false);
  return graph_.apply(KernelOp::Equal, value, graph_.number(0));
}

Unbounded Overflow::held(Term value) {
  return {value, is_inf(value), graph_.boolean(false), value};
}

Term Overflow::checked(const Unbounded& number) {
  return math_.undefined_if(number.overflowed, number.value);
}

// If the result is infinite, whether it is truly so.
Term Overflow::gives_infinity(Op op, std::span<const Unbounded> operands) {
  Term truly = graph_.boolean(false);
  for (const Unbounded& operand : operands) truly = graph_.either(truly, operand.is_infinite);
  if (op == Op::Divide) return graph_.either(truly, is_zero(operands[1].value));
  const bool has_pole = op == Op::Log || op == Op::Log2 || op == Op::Log10 ||
                        (op == Op::Power && operands[1].value->bounds.low < 0);
  return has_pole ? graph_.either(truly, is_zero(operands[0].value)) : truly;
}

Unbounded Overflow::apply(Op op, std::span<const Unbounded> operands, const Operation& operation) {
  std::vector<Term> values;
  std::vector<Term> bounds;
  Term any_overflowed = graph_.boolean(false);
  // These wrap around, or have infinities of their own.
  const bool needs_size = op == Op::Mod || op == Op::Atan2 || op == Op::Float32;
  for (const Unbounded& operand : operands) {
    values.push_back(needs_size ? checked(operand) : operand.value);
    bounds.push_back(operand.bound);
    any_overflowed = graph_.either(any_overflowed, operand.overflowed);
  }
  Term value = operation(values);
  const bool overflows = value->bounds.may_be_infinite() && may_overflow(op, operands);
  if (needs_size || (any_overflowed->is_false() && !overflows)) return held(value);

  const Term at_bounds = operation(bounds);
  const bool picks = op == Op::Min || op == Op::Max || op == Op::Clamp;
  const bool may_absorb = picks || op == Op::Sign || op == Op::Power || op == Op::Exp ||
                          (op == Op::Divide && !operands[1].overflowed->is_false());
  const Term is_large = is_inf(value);
  if (may_absorb) {
    const Term gap = math_.abs(graph_.apply(KernelOp::Subtract, value, at_bounds));
    const Term agree =
        graph_.apply(KernelOp::LessEqual, gap, graph_.number(picks ? 0 : kNegligible));
    value =
        math_.undefined_if(graph_.unless(any_overflowed, graph_.either(agree, is_large)), value);
  }
  const Term truly = picks ? is_inf(at_bounds) : gives_infinity(op, operands);
  const Term overflowed = graph_.unless(is_large, truly);

  const Term bound = graph_.apply(KernelOp::Max, graph_.number(-kLargest),
                                  graph_.apply(KernelOp::Min, graph_.number(kLargest), at_bounds));
  const Term keeps_sign =
      graph_.apply(KernelOp::Less, graph_.number(0), math_.multiply(bound, value));
  return {value, graph_.both(is_large, truly), overflowed,
          graph_.select(overflowed, math_.undefined_if(graph_.negation(keeps_sign), bound), value)};
}

std::vector<Term> Overflow::for_comparing(std::span<const Unbounded> operands) {
  std::vector<Term> values;
  values.reserve(operands.size());
  for (const Unbounded& operand : operands) {
    const Term half = math_.multiply(math_.abs(operand.bound), graph_.number(0.5));
    Term is_beyond = graph_.boolean(true);
    for (const Unbounded& other : operands) {
      if (&other == &operand) continue;
      is_beyond =
          graph_.both(is_beyond, graph_.apply(KernelOp::Less, math_.abs(other.value), half));
    }
    values.push_back(
        math_.undefined_if(graph_.unless(operand.overflowed, is_beyond), operand.value));
  }
  return values;
}

Term Overflow::total(const Nest& nest, kernel::Fold fold, Term item) {
  const Bounds& bounds = item->bounds;
  const auto sum_of = [&](Term term) { return fold_over(graph_, nest, kernel::Fold::Sum, term); };
  Term total = fold_over(graph_, nest, fold, item);
  const bool is_sum = fold == kernel::Fold::Sum;
  if (is_sum ? total->bounds.may_be_infinite() : bounds.magnitude() > 1) {
    const Term infinities = sum_of(graph_.select(is_inf(item), graph_.number(1), graph_.number(0)));
    const Term overflowed =
        bounds.may_be_infinite() ? graph_.both(is_inf(total), is_zero(infinities)) : is_inf(total);
    total = math_.undefined_if(overflowed, total);
  }
  const bool may_cancel = is_sum && bounds.low < 0 && bounds.high > 0 && !bounds.whole;
  return may_cancel ? math_.total_without_noise(total, sum_of(math_.abs(item))) : total;
}

}  // namespace tare::plan
