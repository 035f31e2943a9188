// Every result of an evaluation at one moment, which stays true whatever happens to its files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/analysis/diff/held_rows.h"
#include "runtime/session/evaluation.h"

namespace tare::diff {

struct Snapshot {
  std::shared_ptr<const Model> model;
  // These are in the model's order. A `let` that holds the runs of a sim is missing.
  std::vector<Value> params;
  std::vector<Value> lets;
  // Nothing for a table that has no name in the rules, or a generated one that is too large.
  std::vector<std::optional<HeldRows>> tables;
  std::vector<CheckResult> checks;
  std::set<std::string> fitted;  // the params that a fit found
};

// Works everything out. Throws `Error` where `Evaluation::check` would.
Snapshot take_snapshot(Evaluation& evaluation);

// Takes two that are to be compared with each other only, and so need not hold the rows that agree.
class SnapshotPair {
 public:
  // Runs its checks at once. It must stay as it is until `take_old`.
  explicit SnapshotPair(Evaluation& newer);
  void take_old(Evaluation& older);

  Snapshot before;
  Snapshot after;

 private:
  Evaluation& newer_;
};

}  // namespace tare::diff
