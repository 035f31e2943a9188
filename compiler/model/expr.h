// Checked formulas: an immutable graph of typed operations, with every function written out.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/model/type.h"
#include "support/values/value.h"
#include "support/diagnostics/source.h"

namespace tare {

// A comment gives the operands where the name does not. Operands that must agree have one type.
enum class Op : uint8_t {
  Error,
  Constant,  // `value`, in base measures
  Variable,  // known by its address
  Param,     // `index`
  Let,       // `index`
  Named,     // the operand, shown as `name`: a call that was written out, or a local `let`
  Convert,   // the operand as this node's type
  Require,   // a value, a condition without which it is a fault, and the text of that fault
  Faulted,   // whether the operand is a fault; never one itself

  If,
  And,
  Or,
  Not,
  Fallback,
  Present,

  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Between,  // value, low, high
  Within,   // value, tolerance, target; the tolerance is relative if it is a percentage

  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Negate,
  Abs,
  Sign,
  Min,
  Max,
  Clamp,
  Mod,
  Sqrt,
  Exp,
  Log,
  Log2,
  Log10,
  Sin,
  Cos,
  Atan2,
  Float32,
  // These seven take a value and perhaps a step.
  Floor,
  Ceil,
  Round,
  Trunc,
  RawFloor,
  RawCeil,
  RoundEven,

  MakeDice,
  DiceMean,
  DiceMin,
  DiceMax,
  DiceVariance,
  AtLeast,

  Concatenate,
  Show,       // a number or dice as `run` shows it, without its measure
  ExactText,  // a number with every digit
  Join,       // a list of text, a separator
  Contains,
  StartsWith,
  EndsWith,
  Lower,
  Upper,
  Trim,
  TextLength,
  Split,
  Numbers,

  MakeRecord,
  Field,  // the record; `index`

  MakeList,
  Range,
  // A fifth operand is a variable for the item's position in the list, which draws depend on.
  Each,    // variable, list, filter, item
  EachOf,  // variable, list, filter, a list of items
  First,   // a list cut to `index` items
  Item,    // list, position from 1
  Length,
  Sort,
  Rank,
  Interpolate,
  Lookup,  // a list of numbers, x, a list as long -> its item for the greatest number up to x

  // Over a list, leaving out what is missing.
  Sum,
  Product,
  Count,
  Mean,
  Least,
  Greatest,
  Variance,
  Any,
  All,
  Percentile,  // list, fraction
  Distinct,

  Rows,      // every row of `table`
  Column,    // the row; `table`, `index`
  Find,      // one operand for each key of `table`
  Position,  // the row
  Previous,  // the row
  Next,      // the row
  // An input cell as the table's source or a knob gives it, before `unit`s are filled in.
  SourceCell,  // the row; `table`, `index`
  IsSet,       // whether a knob sets column `index` of the `table`'s unit whose number is `value`

  // Draws. `index` is a hash of the place. After the inputs named here come the trial, the step,
  // and the position in each comprehension around the draw; all are numbers.
  Chance,   // p
  Roll,     // dice
  Uniform,  // low, high
  Pick,     // a list of weights -> a position in it, from 1

  // These three have the operands of `SimOperand`, and `index` is the limit on steps.
  Simulate,  // the result of one run
  Trace,     // a list of one run's states, each with `steps` as its last field
  Outcomes,  // a list of every result, of type `Runs::Exact`
  Trials,    // n -> the numbers of that many trials, from 1; a fault unless n is whole and above 0
  Margin,    // a list of numbers or bools, of type `Runs::Sampled` or `Runs::Exact`
  TooClose,  // whether a condition could come out the other way within its sampled values' margins

  // A list of records (position of a, position of b, number), the count of options -> their
  // weights.
  Equilibrium,
};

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
  // Finding nothing gives a missing value, not a fault.
  bool lenient = false;

  // Filled in by `make`.
  std::vector<const Expr*> free_variables;  // sorted by address
  int height = 0;
  bool simulates = false;  // it or a part of it is a list of runs

  const Expr& operator[](size_t operand) const { return *operands[operand]; }
  bool binds_variable() const { return op == Op::Each || op == Op::EachOf; }
  bool is_sim() const { return op >= Op::Simulate && op <= Op::Outcomes; }
  bool is_closed() const { return free_variables.empty(); }
};

ExprPtr make(Expr expr);
ExprPtr make(Op op, Type type, Span span, std::vector<ExprPtr> operands = {});

// Whether the operation may find nothing, and so can be `lenient`.
bool may_find_nothing(Op op);

// Calls `visit` once for each distinct node, parents first.
template <class Visit, class Seen>
void walk(const Expr& expr, Seen& seen, const Visit& visit) {
  if (!seen.insert(&expr).second) return;
  visit(expr);
  for (const ExprPtr& operand : expr.operands) walk(*operand, seen, visit);
}

}  // namespace tare
