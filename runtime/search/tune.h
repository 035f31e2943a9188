// The smallest change to some knobs that passes every `check`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/eval/evaluation.h"
#include "runtime/search/dial.h"

namespace tare::search {

struct Tuning {
  std::vector<Setting> changes;
  // The `check`s that fail even so.
  std::vector<CheckResult> unsatisfied;
};

// Holds fitted params still, and leaves the knobs changed. Throws `Error` for a wrong name.
Tuning tune(Evaluation& evaluation, std::span<const std::string> knobs);

}  // namespace tare::search
