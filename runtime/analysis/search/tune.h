// The change to some knobs that passes every `check`: the smallest, or the best by some formula.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/analysis/search/dial.h"
#include "runtime/session/evaluation.h"

namespace tare::search {

struct TuneRequest {
  std::vector<std::string> knobs;
  // A formula to make least, or with `maximizes` greatest.
  std::optional<std::string> objective;
  bool maximizes = false;
  double most_changes = std::numeric_limits<double>::infinity();
  double seconds = std::numeric_limits<double>::infinity();
};

enum class Stop : uint8_t { None, TimeLimit, Interrupted };

struct Tuning {
  std::vector<Setting> changes;
  // Where the changes move a fit once they are saved, what its params then come to.
  std::vector<Setting> pinned;
  // The `check`s that fail even so.
  std::vector<CheckResult> unsatisfied;
  // The objective with the changes and without them, where it has a value.
  std::optional<NamedValue> objective;
  Value objective_before;
  // Every other combination was ruled out: none is better, or none passes.
  bool is_proved = false;
  // The knobs that may have stood in the way of a proof.
  std::vector<std::string> without_step;
  std::vector<std::string> without_range;
  Stop stop = Stop::None;
};

// The answer holds once it is saved. Leaves the knobs changed, and the fitted params held. Throws
// `Error` for a wrong name or formula.
Tuning tune(Evaluation& evaluation, const TuneRequest& request);

}  // namespace tare::search
