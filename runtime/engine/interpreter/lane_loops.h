// The interpreter's inner loops: one operation over a run of lanes.
#pragma once

#include "compiler/kernel/ops.h"

namespace tare::interp {

using kernel::Word;

// `out` may be one of the operands. A uniform operand points at a single word.
using LaneLoop = void (*)(Word* out, const Word* a, const Word* b, const Word* c, int64_t count);
using FoldLoop = void (*)(double* partials, const Word* values, int64_t count);

struct LaneLoops {
  // For a pure operation or `Select`. Bit `i` of `uniform` is set when operand `i` is uniform.
  LaneLoop (*for_op)(kernel::Op op, unsigned uniform);
  FoldLoop (*for_fold)(kernel::Fold fold);
  LaneLoop copy;
  LaneLoop fill;
  void (*count_up)(Word* out, Word first, int64_t count);
  void (*from_bytes)(Word* out, const uint8_t* bytes, int64_t count);
  void (*to_bytes)(uint8_t* out, const Word* bools, int64_t count);
  // Gives how many lanes are in both masks.
  int64_t (*intersect)(Word* out, const Word* a, const Word* b, int64_t count);
};

// The loops for the widest vectors that this machine has, of at most `lanes` floats.
const LaneLoops& lane_loops(int lanes);

}  // namespace tare::interp
