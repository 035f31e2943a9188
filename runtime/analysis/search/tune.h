// The smallest change to some knobs that passes every `check`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/analysis/search/dial.h"
#include "runtime/session/evaluation.h"

namespace tare::search {

struct Tuning {
  std::vector<Setting> changes;
  // Where the changes move a fit once they are saved, what its params then come to.
  std::vector<Setting> pinned;
  // The `check`s that fail even so.
  std::vector<CheckResult> unsatisfied;
};

// The answer holds once it is saved. Leaves the knobs changed, and the fitted params held. Throws
// `Error` for a wrong name.
Tuning tune(Evaluation& evaluation, std::span<const std::string> knobs);

}  // namespace tare::search
