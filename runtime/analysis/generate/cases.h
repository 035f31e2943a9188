// Questions for generated code, with Tare's own answers.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/generate/module.h"

namespace tare::generate {

// Values are as `Data` gives them.
struct Case {
  std::string label;
  const Routine* routine = nullptr;  // null for a cell that is a field
  ColumnId field;
  List inputs;  // for a column, the row
  Type type;
  List outcome;  // the value, or nothing for a fault
  bool is_exact = true;
};

std::vector<Case> cases_for(Program& program);
// The parts of the language's `tests` that hold the cases.
std::map<std::string, std::string> cases_text(Module& module, const std::vector<Case>& cases);

}  // namespace tare::generate
