// Tells a sheet's header and records from the titles, descriptions and totals around them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/tables/sample.h"

namespace tare::init {

// Rows and columns count from 0.
struct Outline {
  // The header is the rows [header, header_end).
  size_t header = 0;
  size_t header_end = 1;
  // The first row holds values, so the header is empty and the columns have no names.
  bool headerless = false;
  int skip = 0;
  std::optional<std::string> comment;
  std::vector<size_t> commented;
  std::vector<size_t> records;
  // Totals and notes under the records.
  std::vector<size_t> footer;
  // The header of another table under this one.
  std::optional<size_t> next_table;
};

// Nothing if the sheet is empty.
std::optional<Outline> outline_of(const io::FoundTable& table);

// Blank beyond the row's end.
io::Cell cell_at(const io::Sheet& sheet, size_t row, size_t column);

}  // namespace tare::init
