// Runs a made-up kernel on made-up data, in arrays that end where the process may not go.
#pragma once

#include <functional>
#include <vector>

#include "runtime/engine/core/engine.h"

namespace tare {

struct Trial {
  uint64_t seed = 0;
  int64_t begin = 0;
  int64_t count = 0;
};

// The words of each output, with every NaN alike, and last a digest of the lanes that made calls.
using Outcome = std::vector<std::vector<Word>>;

Outcome run_trial(const kernel::Kernel& kernel, const Trial& trial,
                  const std::function<void(const KernelCall&)>& run);

}  // namespace tare
