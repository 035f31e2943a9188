// The language's pencil-and-paper arithmetic, written once in kernel operations for both engines.
// NaN passes through every number that these return; what a test says of NaN is unspecified.
#pragma once

#include "compiler/plan/graph.h"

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
  Term subtract(Term a, Term b);
  Term divide(Term a, Term b) { return graph_.apply(kernel::Op::Divide, a, unsigned_zero(b)); }
  Term power(Term base, Term exponent);
  Term modulo(Term a, Term b);
  Term abs(Term a) { return graph_.apply(kernel::Op::Abs, a); }
  Term sign(Term a);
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
  Term difference(Term a, Term b) { return graph_.apply(kernel::Op::Subtract, a, b); }

  Graph& graph_;
};

}  // namespace tare::plan
