// The rows of one table that fail a check.
#pragma once

#include <string>
#include <vector>

namespace tare {

struct RowMark {
  std::string check;
  bool warn = false;
  // By position, from 0. It ends at the last row that fails.
  std::vector<bool> rows;
};

}  // namespace tare
