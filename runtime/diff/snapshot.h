// Every result of an evaluation at one moment, which stays true whatever happens to its files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/columnar/cells.h"
#include "runtime/eval/evaluation.h"

namespace tare::diff {

// Where a check that compares numbers comes closest to failing, among the rows that pass.
struct Margin {
  std::string check;
  std::string key;  // empty for a check without `for`
  std::string formula;
  double value = 0;
  double limit = 0;
  Format format;
  // The gap between the two, as a share of the greater.
  double room = 0;
};

struct Snapshot {
  std::shared_ptr<const Model> model;
  // Each in the model's order. A table that has no name in the rules has no columns here.
  std::vector<NamedValue> params;
  std::vector<NamedValue> lets;
  std::vector<columnar::Columns> tables;
  std::vector<CheckResult> checks;
};

// Works everything out. Throws `Error` where `Evaluation::check` would.
Snapshot take_snapshot(Evaluation& evaluation);

}  // namespace tare::diff
