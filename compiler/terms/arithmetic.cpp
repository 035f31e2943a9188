// Tolerant comparing, subtracting and rounding, each dropped where bounds show that it does
// nothing.
#include "compiler/terms/arithmetic.h"

#include <algorithm>
#include <cmath>

#include "support/values/tolerance.h"

namespace tare::plan {
namespace {

using kernel::Op;

constexpr double kGreatestAngleNoise = 1e-6;

// Numbers can be equal only where both reach, and are then about as large as each other.
double common_magnitude(const Bounds& a, const Bounds& b) {
  return 1.0001 * std::min(a.magnitude(), b.magnitude());
}

bool are_exactly_whole(const Bounds& a, const Bounds& b) {
  return a.whole && b.whole && common_magnitude(a, b) <= kLargestWhole;
}

// Whether the difference keeps about as many digits as the numbers have, or is exact.
bool cannot_cancel(const Bounds& a, const Bounds& b) {
  const auto dwarfs = [](const Bounds& large, const Bounds& small) {
    return std::max(large.low, -large.high) >= 2 * small.magnitude();
  };
  const bool signs_differ = (a.low >= 0 && b.high <= 0) || (a.high <= 0 && b.low >= 0);
  return signs_differ || dwarfs(a, b) || dwarfs(b, a) || are_exactly_whole(a, b);
}

// Two such numbers are the same or differ by more than any tolerance.
bool compare_exactly(Term a, Term b) { return cannot_cancel(a->bounds, b->bounds); }

// A fraction of whole numbers this small is whole, or further from whole than the tolerance.
bool is_coarse_fraction(Term term) {
  constexpr double kLargest = 0.1 / kRelativeTolerance;
  return term->is(Op::Divide) && std::ranges::all_of(term->operands, [](Term operand) {
           return operand->bounds.whole && operand->bounds.magnitude() <= kLargest;
         });
}

// Only the lanes where `needed` holds call the routine.
Term without_noise_if(Graph& graph, Term needed, Term sum, Term a, Term b) {
  return graph.select(
      needed, graph.call(kernel::Routine::WithoutNoise, Kind::Float, {sum, a, b}, needed), sum);
}

// `value`, for comparing with `other`. A sum that has cancelled need lose its noise only if `other`
// is about as small.
Term beside(Graph& graph, Term value, Term other) {
  if ((other->free & ~value->free) != 0) return value;
  if (value->is(Op::Abs)) return graph.apply(Op::Abs, beside(graph, value->operands[0], other));
  if (!value->is(Form::Select) || !value->operands[1]->is(Form::Result)) return value;
  const Term call = value->operands[1]->operands[0];
  if (!call->is(Form::Call) || call->value != static_cast<Word>(kernel::Routine::WithoutNoise) ||
      call->operands[0] != value->operands[0] || call->operands[1] != value->operands[2])
    return value;
  const auto size = [&](Term term) {
    return term->bounds.low >= 0 ? term : graph.apply(Op::Abs, term);
  };
  const Term reach =
      graph.apply(Op::Multiply, graph.number(4 * kCancellation), size(call->operands[2]));
  const Term matters = graph.both(value->operands[0], graph.apply(Op::Less, size(other), reach));
  return without_noise_if(graph, matters, call->operands[1], call->operands[2], call->operands[3]);
}

}  // namespace

Term Arithmetic::at_most(Term a, double limit) {
  return a->bounds.high > limit ? graph_.apply(Op::Min, a, graph_.number(limit)) : a;
}

// As in `tolerance.h`, without the parts for sizes at which these two cannot meet.
Term Arithmetic::tolerance(Term a, Term b) {
  const double common = common_magnitude(a->bounds, b->bounds);
  const Term size = graph_.apply(Op::Max, magnitude(a), magnitude(b));
  const auto share = [&](double part, double most) {
    return at_most(multiply(graph_.number(part), size), most);
  };
  Term allowed = share(kRelativeTolerance, kSmallAmount);
  if (common * kFloatSteps <= kSmallAmount) return allowed;
  allowed = graph_.apply(Op::Max, allowed, share(kFloatSteps, kUnderOneUnit));
  if (common <= kLargestWhole) return allowed;
  return graph_.select(graph_.apply(Op::Less, graph_.number(kLargestWhole), size),
                       share(kHugeTolerance, kGreatestTolerance), allowed);
}

// Whether rounding takes `a` for `b`, a whole number or a half.
Term Arithmetic::is_snapped(Term a, Term b) {
  const Term size = graph_.apply(Op::Max, magnitude(a), magnitude(b));
  Term allowed = at_most(multiply(graph_.number(kRelativeTolerance), size), kSmallAmount);
  if (size->bounds.high * kFloatSteps > kSmallAmount) {
    allowed = graph_.apply(Op::Max, allowed,
                           at_most(multiply(graph_.number(kFloatSteps), size), kGreatestSnap));
  }
  return graph_.negation(graph_.apply(Op::Less, allowed, abs(difference(a, b))));
}

Term Arithmetic::equal(Term a, Term b) {
  if (compare_exactly(a, b)) return graph_.apply(Op::Equal, a, b);
  // Equal infinities differ by NaN, which is not above the tolerance.
  return graph_.negation(graph_.apply(Op::Less, tolerance(a, b), abs(difference(a, b))));
}

Term Arithmetic::less(Term a, Term b) {
  if (compare_exactly(a, b)) return graph_.apply(Op::Less, a, b);
  const Term low = beside(graph_, a, b);
  const Term high = beside(graph_, b, a);
  return graph_.apply(Op::Less, tolerance(low, high), difference(high, low));
}

Term Arithmetic::is_finite(Term a) {
  if (!a->bounds.may_be_infinite() && !a->bounds.may_be_nan) return graph_.boolean(true);
  return graph_.apply(Op::Less, abs(a), graph_.number(kInfinity));
}

Term Arithmetic::is_whole(Term a) {
  if (a->bounds.whole) return is_finite(a);
  return graph_.both(is_finite(a), is_snapped(a, graph_.apply(Op::RoundEven, a)));
}

// Cancelling is rare, so only the lanes that do it call the routine.
Term Arithmetic::without_noise(Term sum, Term a, Term b) {
  const Term size = abs(sum);
  const Term cancels = graph_.both(
      graph_.apply(Op::Less, size, multiply(graph_.number(kCancellation), magnitude(a))),
      graph_.apply(Op::Less, graph_.number(0), size));
  if (cancels->is_true() && b->is(Form::Constant)) {
    return graph_.number(tare::without_noise(sum->number(), a->number(), b->number()));
  }
  return without_noise_if(graph_, cancels, sum, a, b);
}

Term Arithmetic::sum(Term a, Term b) {
  const Term raw = add(a, b);
  return cannot_cancel(a->bounds, bounds_after(Op::Negate, b->bounds, {}))
             ? raw
             : without_noise(raw, a, b);
}

Term Arithmetic::subtract(Term a, Term b) {
  const Term raw = difference(a, b);
  return cannot_cancel(a->bounds, b->bounds) ? raw : without_noise(raw, a, b);
}

// The size is held down, so that a total of whole numbers is never changed.
Term Arithmetic::total_without_noise(Term total, Term magnitudes) {
  const Term size =
      graph_.apply(Op::Min, graph_.number(kLargestWhole), multiply(magnitudes, graph_.number(0.5)));
  return without_noise(total, size, size);
}

Term Arithmetic::power(Term base, Term exponent) {
  if (exponent->is(Form::Constant)) {
    if (exponent->number() == 1) return base;
    if (exponent->number() == 2) return multiply(base, base);
  }
  // A negative base needs a whole exponent, and one that is equal to a whole number is one.
  if (!exponent->bounds.whole && base->bounds.low < 0) {
    const Term nearest = graph_.apply(Op::RoundEven, exponent);
    const Term snaps =
        graph_.both(is_snapped(exponent, nearest), graph_.apply(Op::Less, base, graph_.number(0)));
    exponent = graph_.select(snaps, nearest, exponent);
  }
  return graph_.apply(Op::Power, base, exponent);
}

Term Arithmetic::modulo(Term a, Term b) {
  const Term rest = subtract(a, multiply(b, snapped(Op::Floor, divide(a, b))));
  // A large quotient can snap up to a whole number though the remainder is not small.
  const Term overshot = graph_.apply(Op::Less, multiply(rest, sign(b)), graph_.number(0));
  // A quotient that overflows leaves no remainder to find.
  return undefined_if(graph_.negation(is_finite(rest)),
                      graph_.select(overshot, add(rest, b), rest));
}

Term Arithmetic::sign(Term a) {
  const Term zero = graph_.number(0);
  const Term signum = graph_.select(less(zero, a), graph_.number(1),
                                    graph_.select(less(a, zero), graph_.number(-1), zero));
  return undefined_if(is_nan(a), signum);
}

Term Arithmetic::logarithm(Op op, Term a) {
  const Term one = graph_.number(1);
  if (compare_exactly(a, one)) return graph_.apply(op, a);
  const Term is_one =
      graph_.apply(Op::LessEqual, abs(difference(a, one)), graph_.number(kFloatSteps / 2));
  return graph_.select(is_one, graph_.number(0), graph_.apply(op, a));
}

// Near a multiple of pi, the result is only the noise of the angle.
Term Arithmetic::wave(kernel::Routine routine, Term angle) {
  const Term value = graph_.call(routine, Kind::Float, {angle});
  const Term noise =
      at_most(multiply(graph_.number(kHugeTolerance), abs(angle)), kGreatestAngleNoise);
  return graph_.select(graph_.apply(Op::LessEqual, abs(value), noise), graph_.number(0), value);
}

Term Arithmetic::extreme(Op op, Term a, Term b) {
  // The operation passes on a NaN only from its second operand.
  if (!b->bounds.may_be_nan) return graph_.apply(op, b, a);
  return undefined_if(is_nan(a), graph_.apply(op, a, b));
}

Term Arithmetic::snapped(Op op, Term a) {
  const Term raw = graph_.apply(op, a);
  if (a->bounds.whole || is_coarse_fraction(a)) return raw;
  const Term nearest = graph_.apply(Op::RoundEven, a);
  return graph_.select(is_snapped(a, nearest), nearest, raw);
}

Term Arithmetic::round(Term a) {
  if (a->bounds.whole) return a;
  const Term size = abs(a);
  const Term below = graph_.apply(Op::Floor, size);
  // Past 2^52 nothing lies between whole numbers, and adding the half would lose it.
  const Term has_fraction = graph_.apply(Op::Less, below, size);
  const Term half = add(below, graph_.number(0.5));
  const Term goes_up = graph_.both(
      has_fraction, graph_.either(graph_.apply(Op::Less, half, size), is_snapped(size, half)));
  const Term rounded = graph_.select(goes_up, add(below, graph_.number(1)), below);
  return graph_.select(graph_.apply(Op::Less, a, graph_.number(0)),
                       graph_.apply(Op::Negate, rounded), rounded);
}

Term Arithmetic::unsigned_zero(Term a) {
  return a->bounds.may_be_zero() ? add(a, graph_.number(0)) : a;
}

Term Arithmetic::to_base(Term amount, double numerator, double denominator) {
  return divide(multiply(amount, graph_.number(numerator)), graph_.number(denominator));
}

}  // namespace tare::plan
