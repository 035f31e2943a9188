// A kernel as the interpreter runs it: a flat list of steps, with jumps for `If` and `Loop`.
#pragma once

#include <vector>

#include "compiler/kernel/kernel.h"
#include "runtime/engine/interpreter/lane_loops.h"

namespace tare::interp {

// The index of one word of a call's memory. A uniform value is in its cell. A varying value's cell
// has the address of its lanes, which are in a slot or, for `LoadRow`, in the column itself.
using CellIndex = uint32_t;

// clang-format off
enum class Code : uint8_t {
// On uniform values.
#define TARE_NAME(name, ...) name,
  TARE_PURE_OPS(TARE_NAME)
#undef TARE_NAME
  Select,
  Segment,
  Copy,
  LoadWord,
  LoadByte,
  StoreWord,  // `c` as item `b` at `a`
  CallOnce,  // `b` operands in the cells from `a` on, and then `c` results

  // On the lanes of a batch.
  Map,    // by `loop`
  Overwrite,  // the lanes that `out` already has take `a`, by `loop`
  Merge,  // the same for the active lanes only; `loop` selects
  Position,
  GatherWords,
  GatherBytes,
  Scatter,
  RowWords,
  RowBytes,
  PassOperand,  // number `immediate` of the coming call
  CallLanes,    // `b` operands and `c` results
  TakeResult,   // `immediate` counts on from the operands
  StoreWords,
  StoreBytes,
  Accumulate,  // by the fold `b`

  // Jumps go to the step `immediate`.
  JumpUnless,
  NextTurn,    // counts in `out`, and jumps
  SaveActive,  // in the `kSavedCells` from `a` on; `out` gets room for a narrower mask
  Narrow,      // to the lanes where `a`, with the mask in `out`; jumps if there are none
  RestoreActive,
  Return,
};
// clang-format on

inline constexpr CellIndex kSavedCells = 3;

struct Step {
  Code code = Code::Return;
  uint8_t varying = 0;  // a bit for each of `a`, `b` and `c`
  CellIndex out = 0;
  CellIndex a = 0;
  CellIndex b = 0;
  CellIndex c = 0;
  uint32_t slot = 0;  // for the lanes of `out`, in the step that first writes them
  union {
    Word immediate = 0;
    LaneLoop loop;
  };
};

struct Input {
  CellIndex cell;
  Word word;
};

struct Program {
  // These are set once for each call, wherever they stand in the kernel.
  std::vector<Input> constants;
  std::vector<Input> arguments;  // `word` says which
  // The kernel's setup and then, from `body` on, what runs for each batch. Both end in `Return`.
  std::vector<Step> steps;
  size_t body = 0;

  size_t cells = 0;
  size_t slots = 0;
  size_t call_slots = 0;  // for the operands and results of the largest call
};

Program translate(const kernel::Kernel& kernel, const LaneLoops& loops);

}  // namespace tare::interp
