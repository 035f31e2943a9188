// Checked formulas: an immutable graph of typed operations, with every function inlined beside a
// record of its call.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "compiler/model/operations.h"
#include "compiler/model/type.h"
#include "support/diagnostics/source.h"
#include "support/values/value.h"

namespace tare {

// A sim's state is a record. `kState` and `kSteps` are variables that `kUntil`, `kNext`, `kResult`
// and `kShown`, which is the state for a person, see. `kTrial` is what its draws take as the trial;
// `Outcomes` binds it, as a variable.
//
// If it has groups, the last field of its state is their memory. `kStart` fills in the variable
// `kMemory`, which has `kWords` words below it. The node's `value` is how many zeros lie above it.
enum SimOperand : uint8_t {
  kState,
  kSteps,
  kStart,
  kUntil,
  kNext,
  kResult,
  kShown,
  kMemory,
  kWords,
  kTrial,
  kHorizon
};

// `kTurn`, the next value of `kCarried`, sees that, `kItem` and `kTurnNumber`, which is from 0.
enum RepeatOperand : uint8_t { kItem, kItems, kCarried, kInitial, kTurn, kTurnNumber };

// The words just below the address of a sim's memory, which say how large it is.
inline constexpr int kMemoryHeader = 2;

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

// Of one of `Namespace::functions`. The inputs already have the types that it declares.
struct FunctionCall {
  int function = -1;
  std::vector<ExprPtr> inputs;
};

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
  // Of a `Repeat`: it gives how many of its turns are sound.
  bool reports_stop = false;
  // Of a `Named` whose operand is a function's inlined body. A `Rewriter` leaves it as it was.
  std::shared_ptr<const FunctionCall> call;

  // Filled in by `make`.
  std::vector<const Expr*> free_variables;  // sorted by address
  int height = 0;
  bool simulates = false;  // it or a part of it is a list of runs
  // These two leave out what lies inside a sim.
  bool draws = false;
  bool writes = false;  // it changes a field of a member

  const Expr& operator[](size_t operand) const { return *operands[operand]; }
  bool binds_variable() const { return op == Op::Each || op == Op::EachOf; }
  bool is_sim() const { return trait_of(op) == Trait::RunsSim; }
  bool has_groups() const { return value.is<double>(); }  // of a sim
  bool reads(const Expr& variable) const {
    return std::ranges::binary_search(free_variables, &variable);
  }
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
