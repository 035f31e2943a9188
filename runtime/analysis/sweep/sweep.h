// Evaluates formulas and checks for every combination of some knobs' values.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/model/type.h"
#include "runtime/session/evaluation.h"

namespace tare {

struct SweepRequest {
  std::span<const std::string> vary;  // as `read_axis` takes them
  std::span<const std::string> show;
  Share share;                 // of the combinations
  bool all_scenarios = false;  // the whole sweep for each, named in a first column
};

struct Swept {
  ResultTable table;
  std::vector<Type> types;  // of its columns, with rows as their keys
};

// A row for each combination, the last knob changing fastest: the knobs, the formulas, and
// `failed_checks`. The knobs are left changed. Throws `Error` for the first combination that
// faults.
Swept sweep(Evaluation& evaluation, const SweepRequest& request);

}  // namespace tare
