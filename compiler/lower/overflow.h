// Tells a number too large to hold from a true infinity. The first is a fault, unless the
// operations that follow would give the same result however large it were.
#pragma once

#include <functional>
#include <span>

#include "compiler/model/expr.h"
#include "compiler/terms/arithmetic.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

// A number on its way through a formula's arithmetic. Most of these terms are never computed.
struct Unbounded {
  Term value = nullptr;  // infinite where it has overflowed
  Term is_infinite = nullptr;
  Term overflowed = nullptr;
  // Where it has overflowed, the nearest to 0 that it can be, or NaN; elsewhere `value`.
  Term bound = nullptr;
};

class Overflow {
 public:
  // Works the operation out from some stand-ins for its operands.
  using Operation = std::function<Term(const std::vector<Term>& operands)>;

  explicit Overflow(Graph& graph) : graph_(graph), math_(graph) {}

  Unbounded held(Term value);
  Unbounded apply(Op op, std::span<const Unbounded> operands, const Operation& operation);
  // NaN where it has overflowed.
  Term checked(const Unbounded& number);
  // Each operand, or NaN where its size could decide the comparison.
  std::vector<Term> for_comparing(std::span<const Unbounded> operands);

  // A sum or product over the nest, with no noise, and NaN where it overflows.
  Term total(const Nest& nest, kernel::Fold fold, Term item);

 private:
  Term is_inf(Term value);
  Term is_zero(Term value);
  Term gives_infinity(Op op, std::span<const Unbounded> operands);

  Graph& graph_;
  Arithmetic math_;
};

}  // namespace tare::plan
