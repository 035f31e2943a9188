// Finds the tables in a JSON file, and the fields of their records.
#pragma once

#include <functional>

#include "runtime/tables/json/paths.h"

namespace tare::io::json {

struct TablePath {
  std::string path;  // empty for the top of the file
  // Its records lie inside others, or it only wraps the file's tables.
  bool minor = false;
};

// The main tables come first.
std::vector<TablePath> tables_in(const Node& root);

// Visits every field with its dotted name, going into objects but not into lists.
void for_each_field(const Node& record,
                    const std::function<void(const std::string& name, const Node& value)>& visit,
                    const std::string& path = {});

// A list of plain values, written as a cell would hold it. Numbers get `mark` as their decimal
// mark.
std::string list_cell(const std::vector<const Node*>& items, char mark);
// A plain value as a cell of numbers would hold it.
std::string plain_cell(const Node& value, char mark);
std::vector<const Node*> items_of(const Node& list);

}  // namespace tare::io::json
