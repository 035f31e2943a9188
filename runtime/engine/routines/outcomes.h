// Finds every end of a sim with its exact probability, by running its step for every way that its
// draws can fall.
#pragma once

#include <vector>

#include "compiler/kernel/routine.h"
#include "runtime/engine/routines/lane.h"

namespace tare {

enum class OutcomesStatus : uint8_t {
  Done,
  Fault,
  TooManySteps,
  TooManyStates,
  TooManyValues,
  TooManyPaths
};

// A sim's kernels, one for each passage. Each is called with the address of a batch as its segment
// and a path in each lane. The first word of a batch is the address of its columns: the address of
// each lane's own memory, then the words that were handed on. Its third is the address of what all
// lanes share: the captured words, and `steps` as a float.
//
// Its outputs are all whole words: whether it is a fault, its condition, one that means nothing,
// and then the words to hand on in either case. Its draws are the `Fork` routines.
struct Explorer {
  kernel::Routes routes;
  std::vector<std::vector<Word>> arguments;
  std::vector<const Executable*> kernels;
};

namespace routines {

// An ending is a result, its probability, and the part of that which was found before the last
// stretch of a search that left runs unfinished. What that stretch adds to a total shows how much
// the rest would. A deep search goes on while a float can hold the probability, or for long.
//
// Unless the status is `Done`, the list holds one item instead: the state before the step in which
// it stopped (zeros for a fault at the start), then `steps`.
void outcomes(const Lane& lane);
void fork_chance(const Lane& lane);
void fork_roll(const Lane& lane);
void fork_pick(const Lane& lane);

}  // namespace routines
}  // namespace tare
