// Finds every end of a sim with its exact probability, by running its step for every way that its
// draws can fall.
#pragma once

#include <vector>

#include "runtime/engine/routines/lane.h"

namespace tare {

enum class OutcomesStatus : uint8_t { Done, Fault, TooManySteps, TooManyStates, TooManyPaths };

// A sim's kernel, which is called with the address of a batch as its segment and a path in each
// lane. The first word of a batch is the address of its items, one for each lane: the captured
// words, the state's words, and `steps` as a float, which is -1 to ask for the starting state.
//
// Its outputs are all whole words: whether it is a fault, whether the run is over, then the next
// (or starting) state, then the result. The state is meant only where the run is not over, and the
// result only where it is. Its draws are the `Fork` routines.
struct Explorer {
  const Executable* kernel = nullptr;
  std::vector<Word> arguments;
  std::vector<kernel::Kind> state;
  std::vector<kernel::Kind> result;
  Word step_limit = 0;
};

namespace routines {

// An ending is a result, its probability, and the part of that which was found before the last
// stretch of a search that left runs unfinished. What that stretch adds to a total shows how much
// the rest would. A deep search goes on while a float can hold the probability, or for long.
//
// Unless the status is `Done`, the list holds one item instead: the state at which it stopped
// (zeros for a fault at the start), then `steps`.
void outcomes(const Lane& lane);
void fork_chance(const Lane& lane);
void fork_roll(const Lane& lane);
void fork_pick(const Lane& lane);

}  // namespace routines
}  // namespace tare
