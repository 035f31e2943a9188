// Finds the tables in a tree, and the fields of their records.
#pragma once

#include <functional>

#include "runtime/tables/tree/paths.h"

namespace tare::io::tree {

struct TablePath {
  std::string path;  // empty for the top of the file
  // Its records lie inside others, or it only wraps the file's tables.
  bool minor = false;
};

// The main tables come first.
std::vector<TablePath> tables_in(const Document& document);

// Whether it is one of the fields that Unity gives every script for its own use.
bool is_unity_bookkeeping(std::string_view path);

// Visits every field with its dotted name, going into objects but not into lists.
void for_each_field(const Node& record,
                    const std::function<void(const std::string& name, const Node& value)>& visit,
                    const std::string& path = {});

std::vector<const Node*> items_of(const Node& list);

}  // namespace tare::io::tree
