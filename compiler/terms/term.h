// Terms: formulas taken apart into pure operations on single words. Equal terms are one node, so
// common work is shared, and a term's free variables say how far out of its loops it can move.
#pragma once

#include <bit>
#include <string>
#include <vector>

#include "compiler/kernel/ops.h"
#include "compiler/kernel/routine.h"
#include "compiler/terms/bounds.h"

namespace tare::plan {

using kernel::Kind;
using kernel::Word;

// A word that the runtime supplies.
struct Input {
  enum class What : uint8_t {
    Zeros,  // the address of words that stand in for the item of an empty list
    Seed,
    Text,        // the code of `text`
    Param,       // word `part` of param `index`
    RowCount,    // of table `index`
    Cells,       // the address of array `part` of an input `column` of table `index`
    SetFlags,    // the address of a byte for each `unit`: whether a knob sets its cell
    BoundCount,  // how many times a query is asked
    BoundWords,  // the address of the values of its variables
    CycleCells,  // as Cells, for a column of a cycle that is still being worked out
    CycleDone,   // the address of a byte for each of its cells: whether it is ready
  };

  What what = What::Zeros;
  int index = 0;
  int column = 0;
  int part = 0;
  std::string text;

  auto operator<=>(const Input&) const = default;
};

// As the `value` of a stage that makes a list: only the first item with each first word is needed.
inline constexpr Word kMayDropRepeats = 2;

// Each comment gives the operands. A loop's variable is named by its `level`, the number of loops
// around it, and a loop's level is above that of every variable that it leaves free.
enum class Form : uint8_t {
  Constant,  // `value`
  Input,     // `value` numbers it in its graph
  Variable,  // the turn of the loop at `level`, from 0
  Carried,   // that loop's carried value number `value`
  Pure,      // `value` is a `kernel::Op`
  Select,    // condition, then, else
  Load,      // address, index
  Result,    // result `value` of a term that has several
  Known,     // its operand, of which `value`, a `Known`, says more than its own bounds do

  // Memory that changes. Each change makes a new term for the same address, which orders what
  // follows. What must read the old contents is put before it by `After`.
  Read,   // address, index
  Write,  // guard, address, index, word -> the address
  After,  // value, terms that are worked out before it...

  // These give zeros where their first operand, the guard, is false.
  Call,  // guard, operands...; `value` is a `kernel::Routine`
  Fold,  // guard, count, item; `value` is a `kernel::Fold`, taken in order
  Loop,  // guard, condition, initial values..., next values...

  // Stages. They are closed, and their lanes are variable 0. `value` is 1 if what they store may
  // point into lists.
  Scalar,       // values...
  Tabulate,     // count, values... -> the address of an array for each
  Collect,      // count, limit, fault, keep, words... -> address, length, fault
  Concatenate,  // count, limit, fault, address, length, stride -> address, length, fault
  // segments, count, item -> the address of each segment's fold, taken in blocks; `value` is a
  // `kernel::Fold`. At `level` 1, variable 0 is the segment and `count` has one for each.
  Reduce,
  // For each column of cycle `value`: its count, then what its arrays hold -> their addresses.
  Cycle,
  // step limit, first passage of a step, words in the state, whether lists are kept; then for each
  // passage the five numbers of its `kernel::Route` and its outputs -> the address of an
  // `Explorer`. Variable 0 is its batch, and its lanes are variable 1.
  Explore,
};

enum class Known : uint8_t { Defined, Whole, OneToTwo };

// The `value` of a `Loop` that is one run of a sim.
inline constexpr Word kSimLoop = 1;

struct Node;
using Term = const Node*;

struct Node {
  Form form = Form::Constant;
  Kind kind = Kind::Int;
  Word value = 0;
  int level = 0;
  std::vector<Term> operands;
  // Of a term that has several results.
  std::vector<Kind> results;

  // The rest follows from the above.
  uint64_t free = 0;  // a bit for each level
  // For an address, the bounds are those of the floats that it points to.
  Bounds bounds;
  // Terms of equal height cannot depend on each other, so they may share a pass.
  int stage_height = 0;
  int loop_height = 0;
  // The first run of a sim that it makes for each of its lanes or turns, if it makes any.
  Term sim = nullptr;
  bool reads_memory = false;  // it or an operand is a `Read`
  bool counts_rows = false;   // it is an `Input::What::RowCount`

  bool is(Form other) const { return form == other; }
  bool is(kernel::Op op) const { return form == Form::Pure && value == static_cast<Word>(op); }
  bool is_constant(Word word) const { return form == Form::Constant && value == word; }
  bool is_false() const { return is_constant(0); }
  bool is_true() const { return is_constant(1); }
  bool is_closed() const { return free == 0; }
  bool is_stage() const {
    switch (form) {
      case Form::Scalar:
      case Form::Tabulate:
      case Form::Collect:
      case Form::Concatenate:
      case Form::Reduce:
      case Form::Cycle:
      case Form::Explore:
        return true;
      case Form::Constant:
      case Form::Input:
      case Form::Variable:
      case Form::Carried:
      case Form::Pure:
      case Form::Select:
      case Form::Load:
      case Form::Result:
      case Form::Known:
      case Form::Read:
      case Form::Write:
      case Form::After:
      case Form::Call:
      case Form::Fold:
      case Form::Loop:
        break;
    }
    return false;
  }
  bool is_loop() const { return form == Form::Fold || form == Form::Loop; }
  // -1 if it is closed.
  int innermost_level() const { return static_cast<int>(std::bit_width(free)) - 1; }
  double number() const { return std::bit_cast<double>(value); }
};

constexpr uint64_t level_bit(int level) { return uint64_t{1} << level; }

}  // namespace tare::plan
