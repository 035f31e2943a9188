// Works out when each varying value is needed, so that values can take turns in a few slots.
#pragma once

#include <vector>

#include "runtime/engine/interpreter/program.h"

namespace tare::interp {

// Is told of steps in their order. It ignores cells that were never said to need a slot.
class Lifetimes {
 public:
  void note_write(CellIndex cell, size_t step);
  void note_read(CellIndex cell, size_t step);
  void open_loop(size_t first_step);
  void close_loop(size_t last_step);

  // Sets `slot` in the step that first writes each value, and gives how many slots there are.
  size_t assign_slots(std::vector<Step>& steps) const;

 private:
  static constexpr size_t kNever = -1;

  struct Life {
    size_t first = kNever;
    size_t last = 0;
  };
  struct Loop {
    size_t first_step;
    std::vector<CellIndex> read_from_outside;
  };

  std::vector<Life> lives_;
  std::vector<CellIndex> births_;
  std::vector<Loop> open_loops_;
};

}  // namespace tare::interp
