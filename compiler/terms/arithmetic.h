// The language's pencil-and-paper arithmetic, written once in kernel operations for both engines.
// NaN passes through every number that these return; what a test says of NaN is unspecified.
#pragma once

#include "compiler/terms/graph.h"

namespace tare::plan {

class Arithmetic {
 public:
  explicit Arithmetic(Graph& graph) : graph_(graph) {}

  Term equal(Term a, Term b);
  Term less(Term a, Term b);
  Term less_or_equal(Term a, Term b) { return graph_.negation(less(b, a)); }
  Term is_whole(Term a);
  Term is_finite(Term a);

  Term add(Term a, Term b) { return graph_.apply(kernel::Op::Add, a, b); }
  Term multiply(Term a, Term b) { return graph_.apply(kernel::Op::Multiply, a, b); }
  // The language's own `+` and `-`, which leave no noise where their operands cancel.
  Term sum(Term a, Term b);
  Term subtract(Term a, Term b);
  // For a total of items whose magnitudes come to `magnitudes`.
  Term total_without_noise(Term total, Term magnitudes);
  Term divide(Term a, Term b) { return graph_.apply(kernel::Op::Divide, a, unsigned_zero(b)); }
  Term power(Term base, Term exponent);
  Term modulo(Term a, Term b);
  Term abs(Term a) { return graph_.apply(kernel::Op::Abs, a); }
  Term sign(Term a);
  // `op` is Log, Log2 or Log10.
  Term logarithm(kernel::Op op, Term a);
  // `routine` is Sin or Cos.
  Term wave(kernel::Routine routine, Term angle);
  // `op` is Min or Max.
  Term extreme(kernel::Op op, Term a, Term b);
  // `op` is Floor, Ceil or Trunc.
  Term snapped(kernel::Op op, Term a);
  Term round(Term a);

  // A negative zero can be told apart only by the few operations that call this first.
  Term unsigned_zero(Term a);
  Term to_base(Term amount, double numerator, double denominator);
  Term undefined_if(Term condition, Term a) {
    return graph_.select(condition, graph_.undefined(), a);
  }
  Term is_nan(Term a) { return graph_.apply(kernel::Op::IsNan, a); }

 private:
  Term tolerance(Term a, Term b);
  Term magnitude(Term a) { return a->bounds.low >= 0 ? a : abs(a); }
  Term at_most(Term a, double limit);
  Term is_snapped(Term a, Term b);
  Term without_noise(Term sum, Term a, Term b);
  Term difference(Term a, Term b) { return graph_.apply(kernel::Op::Subtract, a, b); }

  Graph& graph_;
};

}  // namespace tare::plan
