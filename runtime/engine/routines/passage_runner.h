// Runs the kernel of one passage of a sim, with a path in each lane.
#pragma once

#include "runtime/engine/routines/outcomes.h"
#include "runtime/engine/routines/paths.h"
#include "runtime/engine/routines/tally.h"

namespace tare::routines {

class PassageRunner {
 public:
  PassageRunner(const Explorer& explorer, RoutineContext& context, MemoryShape memory,
                std::vector<Word> captured, const std::atomic<bool>* stop);

  void set_steps(Word steps) { shared_.back() = steps; }

  // Runs some of the queued paths, and says how many. A path's state is a place in `group`.
  size_t run(size_t passage, Paths& paths, const States& states, std::span<const uint32_t> group);

  // These tell of a lane of the last run.
  bool is_fault(size_t lane) const { return output(kIsFault, lane) != 0; }
  uint16_t side(size_t lane) const { return output(kCondition, lane) != 0 ? 0 : 1; }
  // Appends the words that it hands on.
  void hand_on(const kernel::Route& route, size_t lane, std::vector<Word>& words) const;

 private:
  enum Output : uint8_t { kIsFault, kCondition, kMemoryChanged, kFirstValue };

  Word output(size_t at, size_t lane) const {
    return outputs_[(at * kernel::kExploredLanes) + lane];
  }

  const Explorer& explorer_;
  RoutineContext& context_;
  const std::atomic<bool>* stop_;
  MemoryShape memory_;
  size_t lanes_;
  std::vector<Word> shared_;
  Arena scratch_;
  std::vector<Word> memories_;
  std::vector<Word> inputs_;

  std::vector<Word> outputs_;
  std::vector<void*> columns_;
};

}  // namespace tare::routines
