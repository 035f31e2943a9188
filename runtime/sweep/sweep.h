// Evaluates formulas and checks for every combination of some knobs' values.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "runtime/eval/evaluation.h"

namespace tare {

struct SweepRequest {
  std::span<const std::string> vary;  // as `read_axis` takes them
  std::span<const std::string> show;
  // Gives a new evaluation the knobs that were set on the one being swept.
  std::function<void(Evaluation&)> prepare;
};

// A row for each combination, the last knob changing fastest: the knobs, the formulas, and
// `failed_checks`. The knobs are left changed. Throws `Error` for the first combination that
// faults.
ResultTable sweep(Evaluation& evaluation, const SweepRequest& request);

}  // namespace tare
