// Tolerant comparing, subtracting and rounding, each dropped where facts show that it does nothing.
#include "compiler/plan/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "compiler/model/tolerance.h"

namespace tare::plan {
namespace {

using kernel::Op;

// Two such numbers are the same or differ by more than any tolerance.
bool compare_exactly(Term a, Term b) {
  if (a->facts.whole && b->facts.whole) return true;
  return std::max(a->facts.low - b->facts.high, b->facts.low - a->facts.high) > kGreatestTolerance;
}

// A fraction of whole numbers this small is whole, or further from whole than the tolerance.
bool is_coarse_fraction(Term term) {
  constexpr double kLargest = 0.1 / kRelativeTolerance;
  return term->is(Op::Divide) && std::ranges::all_of(term->operands, [](Term operand) {
           return operand->facts.whole && operand->facts.magnitude() <= kLargest;
         });
}

bool is_zero(Term term) { return term->is(Form::Constant) && term->number() == 0; }

}  // namespace

Term Arithmetic::tolerance(Term a, Term b) {
  // Against 0, only a difference below the least tolerance can be within the relative one.
  if (is_zero(a) || is_zero(b)) return graph_.number(kLeastTolerance);
  const auto magnitude = [&](Term term) { return term->facts.low >= 0 ? term : abs(term); };
  Term allowed = multiply(graph_.number(kRelativeTolerance),
                          graph_.apply(Op::Max, magnitude(a), magnitude(b)));
  if (allowed->facts.low < kLeastTolerance) {
    allowed = graph_.apply(Op::Max, allowed, graph_.number(kLeastTolerance));
  }
  if (allowed->facts.high > kGreatestTolerance) {
    allowed = graph_.apply(Op::Min, allowed, graph_.number(kGreatestTolerance));
  }
  return allowed;
}

Term Arithmetic::equal(Term a, Term b) {
  if (compare_exactly(a, b)) return graph_.apply(Op::Equal, a, b);
  // Equal infinities differ by NaN, which is not above the tolerance.
  return graph_.negation(graph_.apply(Op::Less, tolerance(a, b), abs(difference(a, b))));
}

Term Arithmetic::less(Term a, Term b) {
  if (compare_exactly(a, b)) return graph_.apply(Op::Less, a, b);
  return graph_.apply(Op::Less, tolerance(a, b), is_zero(a) ? b : difference(b, a));
}

Term Arithmetic::is_finite(Term a) {
  if (!a->facts.may_be_infinite() && !a->facts.may_be_nan) return graph_.boolean(true);
  return graph_.apply(Op::Less, abs(a), graph_.number(kInfinity));
}

Term Arithmetic::is_whole(Term a) {
  if (a->facts.whole) return is_finite(a);
  return graph_.both(is_finite(a), equal(a, graph_.apply(Op::RoundEven, a)));
}

Term Arithmetic::subtract(Term a, Term b) {
  const Term raw = difference(a, b);
  if (compare_exactly(a, b)) return raw;
  return graph_.select(graph_.apply(Op::LessEqual, abs(raw), tolerance(a, b)), graph_.number(0),
                       raw);
}

Term Arithmetic::power(Term base, Term exponent) {
  if (exponent->is(Form::Constant)) {
    if (exponent->number() == 1) return base;
    if (exponent->number() == 2) return multiply(base, base);
  }
  // A negative base needs a whole exponent, and one that is equal to a whole number is one.
  if (!exponent->facts.whole && base->facts.low < 0) {
    const Term nearest = graph_.apply(Op::RoundEven, exponent);
    const Term snaps =
        graph_.both(equal(exponent, nearest), graph_.apply(Op::Less, base, graph_.number(0)));
    exponent = graph_.select(snaps, nearest, exponent);
  }
  return graph_.apply(Op::Power, base, exponent);
}

Term Arithmetic::modulo(Term a, Term b) {
  const Term rest = subtract(a, multiply(b, snapped(Op::Floor, divide(a, b))));
  // A large quotient can snap up to a whole number though the remainder is not small.
  const Term overshot = graph_.apply(Op::Less, multiply(rest, b), graph_.number(0));
  return graph_.select(overshot, add(rest, b), rest);
}

Term Arithmetic::sign(Term a) {
  const Term zero = graph_.number(0);
  const Term signum = graph_.select(less(zero, a), graph_.number(1),
                                    graph_.select(less(a, zero), graph_.number(-1), zero));
  return undefined_if(is_nan(a), signum);
}

Term Arithmetic::extreme(Op op, Term a, Term b) {
  // The operation passes on a NaN only from its second operand.
  if (!b->facts.may_be_nan) return graph_.apply(op, b, a);
  return undefined_if(is_nan(a), graph_.apply(op, a, b));
}

Term Arithmetic::snapped(Op op, Term a) {
  const Term raw = graph_.apply(op, a);
  if (a->facts.whole || is_coarse_fraction(a)) return raw;
  const Term nearest = graph_.apply(Op::RoundEven, a);
  return graph_.select(equal(a, nearest), nearest, raw);
}

Term Arithmetic::round(Term a) {
  if (a->facts.whole) return a;
  const Term size = abs(a);
  const Term below = graph_.apply(Op::Floor, size);
  // Past 2^52 nothing lies between whole numbers, and adding the half would lose it.
  const Term has_fraction = graph_.apply(Op::Less, below, size);
  const Term goes_up =
      graph_.both(has_fraction, less_or_equal(add(below, graph_.number(0.5)), size));
  const Term rounded = graph_.select(goes_up, add(below, graph_.number(1)), below);
  return graph_.select(graph_.apply(Op::Less, a, graph_.number(0)),
                       graph_.apply(Op::Negate, rounded), rounded);
}

Term Arithmetic::unsigned_zero(Term a) {
  return a->facts.may_be_zero() ? add(a, graph_.number(0)) : a;
}

Term Arithmetic::to_base(Term amount, double numerator, double denominator) {
  return divide(multiply(amount, graph_.number(numerator)), graph_.number(denominator));
}

}  // namespace tare::plan
