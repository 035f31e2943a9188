// The part of a comparison that players are told: the inputs, under the names that they know.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/diff/diff.h"

namespace tare::diff {

struct LabelledChange {
  std::string label;
  const Subject* subject = nullptr;
  const Change* change = nullptr;
};

struct PlayerEntry {
  enum class Kind : uint8_t { Changed, Added, Removed };
  Kind kind = Kind::Changed;
  std::string name;  // of its row; empty for params
  std::vector<LabelledChange> changes;
};

struct PlayerSection {
  std::string title;
  std::vector<PlayerEntry> entries;
};

// A section for the params, then one for each table, or for each value of the column `group_by` in
// the tables that have it. They point into `diff`. Throws `Error` if no table has that column.
std::vector<PlayerSection> player_changes(const Diff& diff, const Snapshot& before,
                                          const Snapshot& after, const std::string& group_by);

}  // namespace tare::diff
