// Finds the field that a record has in place of one that it lacks.
#pragma once

#include <functional>

#include "runtime/tables/tree/paths.h"

namespace tare::io::tree {

// Whether `name` is `wanted` spelt another way, or could be that in another encoding.
bool could_mean(const std::string& name, std::string_view wanted);

class MisspellingSearch {
 public:
  // `is_read` tells the names that the table reads.
  MisspellingSearch(const Node& root, std::function<bool(const Name*)> is_read)
      : root_(root), is_read_(std::move(is_read)) {}

  // A field that could mean `wanted`, and is not known to mean something else.
  const Node* in_place_of(std::string_view wanted, const Node& record);

 private:
  struct Progress {
    const Node* last_record = nullptr;
    std::unordered_set<const Name*> cleared;
    bool knows_neighbors = false;
  };

  const Node& root_;
  std::function<bool(const Name*)> is_read_;
  std::map<std::string_view, Progress> progress_;
};

}  // namespace tare::io::tree
