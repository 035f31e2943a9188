// Checked formulas: an immutable graph of typed operations, with every function inlined.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/model/operations.h"
#include "compiler/model/type.h"
#include "support/diagnostics/source.h"
#include "support/values/value.h"

namespace tare {

// A sim's state is a record. `kState` and `kSteps` are variables that `kUntil`, `kNext` and
// `kResult` see. `kTrial` is what its draws take as the trial; `Outcomes` binds it, as a variable.
enum SimOperand : uint8_t { kState, kSteps, kStart, kUntil, kNext, kResult, kTrial };

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  Op op = Op::Error;
  Type type;
  Span span;
  std::vector<ExprPtr> operands;

  Value value;
  std::string name;
  int table = -1;
  int64_t index = 0;
  // Of an operation that may find nothing: that gives a missing value, not a fault.
  bool lenient = false;
  // Of a sim: it gives the state at which its run stopped, for any reason, and not its result.
  bool reports_stop = false;

  // Filled in by `make`.
  std::vector<const Expr*> free_variables;  // sorted by address
  int height = 0;
  bool simulates = false;  // it or a part of it is a list of runs

  const Expr& operator[](size_t operand) const { return *operands[operand]; }
  bool binds_variable() const { return op == Op::Each || op == Op::EachOf; }
  bool is_sim() const { return trait_of(op) == Trait::RunsSim; }
  bool is_closed() const { return free_variables.empty(); }
};

ExprPtr make(Expr expr);
ExprPtr make(Op op, Type type, Span span, std::vector<ExprPtr> operands = {});

// Calls `visit` once for each distinct node, parents first.
template <class Visit, class Seen>
void walk(const Expr& expr, Seen& seen, const Visit& visit) {
  if (!seen.insert(&expr).second) return;
  visit(expr);
  for (const ExprPtr& operand : expr.operands) walk(*operand, seen, visit);
}

}  // namespace tare
