// Finds the fields of all columns in one pass over a record, where a `PathFinder` would walk once
// for each. Whatever it meets for the first time it leaves to that finder, which so learns of it.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "runtime/tables/tree/document.h"

namespace tare::io::tree {

// For JSON, and only while the finder has not met two spellings of a name.
class KnownFields {
 public:
  explicit KnownFields(std::span<const std::string> sources);

  // False if all of this record is left to the finder.
  bool search(const Node& record);
  // These two are about the last record. If neither answers, the column is left to the finder.
  const Node* field(size_t column) const {
    return paths_[column].empty() ? nullptr : steps_[paths_[column].back().step].value;
  }
  bool lacks_field(size_t column);

 private:
  static constexpr size_t kNoStep = 0;

  struct Step {
    // What it led to in the last record.
    const Node* value = nullptr;
    // The steps that may follow, by their loose names, and by the names that have been seen.
    std::map<std::string, size_t> by_loose_name;
    std::unordered_map<const Name*, size_t> by_name;
    // The same, by where in their records the names were last seen.
    std::vector<std::pair<const Name*, size_t>> by_position;
  };
  struct PathPart {
    size_t step;
    bool was_lacking = false;
  };

  bool search_in(const Node& object, Step& from);
  bool learn(const Name* name, size_t position, Step& from);

  // The first leads to the record itself.
  std::vector<Step> steps_{1};
  // For each column. Empty unless its source is only names.
  std::vector<std::vector<PathPart>> paths_;
};

}  // namespace tare::io::tree
