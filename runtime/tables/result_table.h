// Rows of results on their way to a person or a file.
#pragma once

#include <string>
#include <vector>

#include "support/values/value.h"

namespace tare {

struct ResultColumn {
  std::string name;
  Format format;
  bool numeric = false;
  bool key = false;
  bool input = false;
  std::string doc;
};

// Numbers are in the measure that their column's format names.
using ResultRow = std::vector<Value>;

struct ResultTable {
  std::string name;
  std::vector<ResultColumn> columns;
  std::vector<ResultRow> rows;
  // How many rows there were before any were cut off.
  int64_t total_rows = 0;
};

}  // namespace tare
