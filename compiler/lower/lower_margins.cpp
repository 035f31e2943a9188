// Follows the margin of a sampled value through the formulas that use it. Margins add up, since
// rows and columns share their luck. None of these terms is computed unless a check asks.
#include <algorithm>

#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

bool has_margin(const Scalars& value) { return value.margin.is_set(); }

}  // namespace

Margin Lowering::margin_of_operation(Op op, const std::vector<Scalars>& operands, Term result) {
  if (std::ranges::none_of(operands, has_margin)) return {};
  const Term zero = graph_.number(0);
  const Ends first = scalars_.ends(operands.front());
  const Ends last = scalars_.ends(operands.back());
  if (op == Op::Add)
    return scalars_.between({math_.add(first.low, last.low), math_.add(first.high, last.high)});
  if (op == Op::Subtract) {
    return scalars_.between(
        {math_.subtract(first.low, last.high), math_.subtract(first.high, last.low)});
  }
  if (op == Op::Sin || op == Op::Cos) {
    const Term width = math_.subtract(first.high, first.low);
    return scalars_.between(
        {graph_.apply(KernelOp::Max, math_.subtract(result, width), graph_.number(-1)),
         graph_.apply(KernelOp::Min, math_.add(result, width), graph_.number(1))});
  }

  // The rest are at their least and greatest where each operand is at an end, or the first is 0.
  std::vector<std::vector<Term>> corners(1);
  for (const Scalars& operand : operands) {
    const Ends ends = scalars_.ends(operand);
    std::vector<Term> points{ends.low};
    if (ends.high != ends.low) points.push_back(ends.high);
    if (points.size() > 1 && &operand == &operands.front() &&
        (op == Op::Abs || op == Op::Power || (op >= Op::Sqrt && op <= Op::Log10))) {
      points.push_back(
          graph_.apply(KernelOp::Min, graph_.apply(KernelOp::Max, zero, ends.low), ends.high));
    }
    for (const std::vector<Term>& corner : std::exchange(corners, {})) {
      for (const Term point : points) corners.emplace_back(corner).push_back(point);
    }
  }
  Ends all{result, result};
  for (const std::vector<Term>& corner : corners) {
    const Term there = number_operation(op, corner);
    const Term defined = graph_.select(math_.is_nan(there), result, there);
    all = scalars_.joined(all, {defined, defined});
  }
  Margin margin = scalars_.between(all);
  if (op == Op::Divide && has_margin(operands.back())) {
    margin.unsure = graph_.both(graph_.apply(KernelOp::Less, last.low, zero),
                                graph_.apply(KernelOp::LessEqual, zero, last.high));
  } else if (op == Op::Mod) {
    const auto turns = [&](Term a, Term b) {
      return graph_.apply(KernelOp::Floor, math_.divide(a, b));
    };
    const Term stays =
        graph_.apply(KernelOp::Equal, turns(first.low, last.high), turns(first.high, last.low));
    const Ends any = scalars_.joined({zero, zero}, last);
    margin = scalars_.between(
        {graph_.select(stays, all.low, any.low), graph_.select(stays, all.high, any.high)});
  }
  return margin;
}

Margin Lowering::closeness(const Expr& comparison, const std::vector<Scalars>& operands) {
  if (!comparison[0].type.is(TypeKind::Number) || std::ranges::none_of(operands, has_margin))
    return {};
  const Ends x = scalars_.ends(operands[0]);
  const Ends y = scalars_.ends(operands[1]);
  const Ends z = scalars_.ends(operands.back());
  const auto may_be_less = [&](Ends a, Ends b) { return math_.less(a.low, b.high); };
  const auto is_less = [&](Ends a, Ends b) { return math_.less(a.high, b.low); };
  const auto order = [&](Ends a, Ends b) {
    return Margin{.unsure = graph_.unless(may_be_less(a, b), is_less(a, b))};
  };
  const auto inside = [&](Ends low, Ends high) {
    return Margin{.unsure = graph_.unless(graph_.either(may_be_less(x, low), may_be_less(high, x)),
                                          graph_.either(is_less(x, low), is_less(high, x)))};
  };
  switch (comparison.op) {
    case Op::Less:
    case Op::GreaterEqual:
      return order(x, y);
    case Op::Greater:
    case Op::LessEqual:
      return order(y, x);
    case Op::Within: {
      Ends allowed = y;
      if (comparison[1].type.flavor == Flavor::Percent) {
        Scalars size = scalars_.of(Type::number(), {math_.abs(operands[2].only())});
        size.margin = margin_of_operation(Op::Abs, {operands[2]}, size.only());
        const Ends sizes = scalars_.ends(size);
        allowed = {math_.multiply(y.low, sizes.low), math_.multiply(y.high, sizes.high)};
      }
      return inside({math_.subtract(z.low, allowed.high), math_.subtract(z.high, allowed.low)},
                    {math_.add(z.low, allowed.low), math_.add(z.high, allowed.high)});
    }
    default:
      return inside(y, z);
  }
}

// What `guard` keeps from being worked out is needed for a margin where the guard is in doubt.
Scalars Lowering::flatten_if_possible(Term guard, Term doubt, const Expr& expr) {
  const bool was_widening = std::exchange(widening_, true);
  Scalars value = lower_under(graph_.either(guard, doubt), expr);
  widening_ = was_widening;
  return value;
}

// For a condition that is in doubt, and a `chosen` value whose margin is that of its own branch.
Margin Lowering::margin_of_choice(const Expr& expr, const Scalars& condition, const Scalars& chosen) {
  const Term doubt = condition.margin.unsure;
  const Scalars then = flatten_if_possible(condition.only(), doubt, expr[1]);
  const Scalars otherwise = flatten_if_possible(graph_.negation(condition.only()), doubt, expr[2]);
  const auto differ = [&](Term a, Term b) {
    if (a->kind == Kind::Bool) return graph_.select(a, graph_.negation(b), b);
    return graph_.negation(
        graph_.apply(a->kind == Kind::Float ? KernelOp::Equal : KernelOp::IntEqual, a, b));
  };
  Scalars either = chosen;
  Term unsure = differ(then.missing, otherwise.missing);
  if (chosen.is_number) {
    either.margin = scalars_.between(scalars_.joined(scalars_.ends(then), scalars_.ends(otherwise)));
  } else {
    unsure = graph_.either(unsure, graph_.either(scalars_.doubt(then), scalars_.doubt(otherwise)));
    for (size_t part = 0; part < then.parts.size(); ++part)
      unsure = graph_.either(unsure, differ(then.parts[part], otherwise.parts[part]));
  }
  either.margin.unsure = unsure;
  return scalars_.select(doubt, either, chosen).margin;
}

// The terms of `value`'s margin in arrays, over variable 0.
Margin Lowering::tabulated_margin(const Scalars& value, const Type& type, Term count) {
  std::vector<Term> terms;
  const Margin& margin = value.margin;
  margin.mapped([&](Term term) { return terms.emplace_back(term); });
  if (terms.empty()) return {};
  const std::vector<Term> arrays = graph_.tabulate(count, terms, holds_lists(type));
  auto next = arrays.begin();
  return margin.mapped([&](Term) { return *next++; });
}

Margin Lowering::load_margin(const Scalars& value, const Margin& arrays, Term position) {
  Margin margin;
  for (size_t part = 0; part < arrays.low.size(); ++part) {
    margin.low.push_back(graph_.load(value.parts[part]->kind, arrays.low[part], position));
    margin.high.push_back(graph_.load(value.parts[part]->kind, arrays.high[part], position));
  }
  if (arrays.unsure != nullptr) margin.unsure = graph_.load(Kind::Bool, arrays.unsure, position);
  return margin;
}

}  // namespace tare::plan
