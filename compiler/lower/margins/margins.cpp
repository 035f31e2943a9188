// Follows the margin of a sampled value through the formulas that use it. Margins add up, since
// rows and columns share their draws. None of these terms is computed unless a check asks.
#include "compiler/lower/margins/margins.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/lowering.h"
#include "compiler/lower/numbers.h"
#include "compiler/model/conditions.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

bool has_margin(const Scalars& value) { return value.margin.is_set(); }

}  // namespace

Margin margin_of_operation(Lowering& context, Op op, const std::vector<Scalars>& operands,
                           Term result) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  if (std::ranges::none_of(operands, has_margin)) return {};
  const Term zero = graph.number(0);
  const Ends first = scalars.ends(operands.front());
  const Ends last = scalars.ends(operands.back());
  if (op == Op::Add)
    return scalars.between({math.add(first.low, last.low), math.add(first.high, last.high)});
  if (op == Op::Subtract) {
    return scalars.between(
        {math.subtract(first.low, last.high), math.subtract(first.high, last.low)});
  }
  if (op == Op::Sin || op == Op::Cos) {
    const Term width = math.subtract(first.high, first.low);
    return scalars.between(
        {graph.apply(KernelOp::Max, math.subtract(result, width), graph.number(-1)),
         graph.apply(KernelOp::Min, math.add(result, width), graph.number(1))});
  }

  // The rest are at their least and greatest where each operand is at an end, or the first is 0.
  std::vector<std::vector<Term>> corners(1);
  for (const Scalars& operand : operands) {
    const Ends ends = scalars.ends(operand);
    std::vector<Term> points{ends.low};
    if (ends.high != ends.low) points.push_back(ends.high);
    if (points.size() > 1 && &operand == &operands.front() &&
        (op == Op::Abs || op == Op::Power || op == Op::Sqrt ||
         trait_of(op) == Trait::PlainNumbers)) {
      points.push_back(
          graph.apply(KernelOp::Min, graph.apply(KernelOp::Max, zero, ends.low), ends.high));
    }
    for (const std::vector<Term>& corner : std::exchange(corners, {})) {
      for (const Term point : points) corners.emplace_back(corner).push_back(point);
    }
  }
  Ends all{result, result};
  for (const std::vector<Term>& corner : corners) {
    const Term there = number_operation(context, op, corner);
    const Term defined = graph.select(math.is_nan(there), result, there);
    all = scalars.joined(all, {defined, defined});
  }
  Margin margin = scalars.between(all);
  if (op == Op::Divide && has_margin(operands.back())) {
    margin.unsure = graph.both(graph.apply(KernelOp::Less, last.low, zero),
                               graph.apply(KernelOp::LessEqual, zero, last.high));
  } else if (op == Op::Mod) {
    const auto turns = [&](Term a, Term b) {
      return graph.apply(KernelOp::Floor, math.divide(a, b));
    };
    const Term stays =
        graph.apply(KernelOp::Equal, turns(first.low, last.high), turns(first.high, last.low));
    const Ends any = scalars.joined({zero, zero}, last);
    margin = scalars.between(
        {graph.select(stays, all.low, any.low), graph.select(stays, all.high, any.high)});
  }
  return margin;
}

Margin closeness(Lowering& context, const Expr& comparison, const std::vector<Scalars>& operands) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  ScalarOps& scalars = context.scalars;
  if (!comparison[0].type.is(TypeKind::Number) || std::ranges::none_of(operands, has_margin))
    return {};
  const Ends x = scalars.ends(operands[0]);
  const Ends y = scalars.ends(operands[1]);
  const Ends z = scalars.ends(operands.back());
  const auto may_be_less = [&](Ends a, Ends b) { return math.less(a.low, b.high); };
  const auto is_less = [&](Ends a, Ends b) { return math.less(a.high, b.low); };
  const auto order = [&](Ends a, Ends b) {
    return Margin{.unsure = graph.unless(may_be_less(a, b), is_less(a, b))};
  };
  const auto inside = [&](Ends low, Ends high) {
    return Margin{.unsure = graph.unless(graph.either(may_be_less(x, low), may_be_less(high, x)),
                                         graph.either(is_less(x, low), is_less(high, x)))};
  };
  switch (static_cast<ComparisonOp>(comparison.op)) {
    case ComparisonOp::Less:
    case ComparisonOp::GreaterEqual:
      return order(x, y);
    case ComparisonOp::Greater:
    case ComparisonOp::LessEqual:
      return order(y, x);
    case ComparisonOp::Within: {
      Ends allowed = y;
      if (is_relative(comparison)) {
        Scalars size = scalars.of(Type::number(), {math.abs(operands[2].only())});
        size.margin = margin_of_operation(context, Op::Abs, {operands[2]}, size.only());
        const Ends sizes = scalars.ends(size);
        allowed = {math.multiply(y.low, sizes.low), math.multiply(y.high, sizes.high)};
      }
      return inside({math.subtract(z.low, allowed.high), math.subtract(z.high, allowed.low)},
                    {math.add(z.low, allowed.low), math.add(z.high, allowed.high)});
    }
    case ComparisonOp::Equal:
    case ComparisonOp::NotEqual:
    case ComparisonOp::Between:
      return inside(y, z);
  }
  unexpected(comparison.op);
}

Scalars lower_if_possible(Lowering& context, Term guard, Term doubt, const Expr& expr) {
  const bool was_widening = std::exchange(context.widening, true);
  Scalars value = context.lower_under(context.graph.either(guard, doubt), expr);
  context.widening = was_widening;
  return value;
}

Margin margin_of_choice(Lowering& context, const Expr& expr, const Scalars& condition,
                        const Scalars& chosen) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Term doubt = condition.margin.unsure;
  const Scalars then = lower_if_possible(context, condition.only(), doubt, expr[1]);
  const Scalars otherwise =
      lower_if_possible(context, graph.negation(condition.only()), doubt, expr[2]);
  const auto differ = [&](Term a, Term b) {
    if (a->kind == Kind::Bool) return graph.select(a, graph.negation(b), b);
    return graph.negation(
        graph.apply(a->kind == Kind::Float ? KernelOp::Equal : KernelOp::IntEqual, a, b));
  };
  Scalars either = chosen;
  Term unsure = differ(then.missing, otherwise.missing);
  if (chosen.is_number) {
    either.margin = scalars.between(scalars.joined(scalars.ends(then), scalars.ends(otherwise)));
  } else {
    unsure = graph.either(unsure, graph.either(scalars.doubt(then), scalars.doubt(otherwise)));
    for (size_t part = 0; part < then.parts.size(); ++part)
      unsure = graph.either(unsure, differ(then.parts[part], otherwise.parts[part]));
  }
  either.margin.unsure = unsure;
  return scalars.select(doubt, either, chosen).margin;
}

Margin tabulated_margin(Lowering& context, const Scalars& value, const Type& type, Term count) {
  std::vector<Term> terms;
  const Margin& margin = value.margin;
  margin.mapped([&](Term term) { return terms.emplace_back(term); });
  if (terms.empty()) return {};
  const std::vector<Term> arrays = context.graph.tabulate(count, terms, holds_lists(type));
  auto next = arrays.begin();
  return margin.mapped([&](Term) { return *next++; });
}

Margin load_margin(Lowering& context, const Scalars& value, const Margin& arrays, Term position) {
  Graph& graph = context.graph;
  Margin margin;
  for (size_t part = 0; part < arrays.low.size(); ++part) {
    margin.low.push_back(graph.load(value.parts[part]->kind, arrays.low[part], position));
    margin.high.push_back(graph.load(value.parts[part]->kind, arrays.high[part], position));
  }
  if (arrays.unsure != nullptr) margin.unsure = graph.load(Kind::Bool, arrays.unsure, position);
  return margin;
}

}  // namespace tare::plan
