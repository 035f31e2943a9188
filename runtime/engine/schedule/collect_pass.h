// Runs a stage that builds a list.
#pragma once

#include "runtime/engine/schedule/stage_passes.h"

namespace tare {

// Returns the list's address, its length and whether it is a fault.
std::vector<Word> run_collect(StageRun& run);

}  // namespace tare
