// Finds the tables on a sheet: Excel's own, those under a header, and those that only a range or
// their shape shows.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/init/workbook/usage.h"

namespace tare::init {

struct Block {
  // With its header and any totals.
  Area area;
  bool has_header = true;
  bool transposed = false;
  // Rows under the header that describe the columns.
  size_t skip = 0;
  std::string excel_table;
  // A named range's name, or else the text above it.
  std::string title;
};

// From the top down.
std::vector<Block> find_blocks(Book& book, size_t sheet, const Usage& usage);

}  // namespace tare::init
