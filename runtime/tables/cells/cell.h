// One cell as a file's format supplies it, before any column's type is applied.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/tables/cells/address.h"
#include "support/diagnostics/source.h"

namespace tare::io {

// Delimited text has only `Text`. A format that stores true and false supplies them as text.
enum class CellType : uint8_t { Text, Number, Percentage, Date, Error, Uncalculated };

struct Cell {
  // Trimmed, and empty for a blank. For a typed cell, the way a person would write its value.
  std::string_view text;
  CellType type = CellType::Text;
  double number = 0;  // of a `Number`, or the fraction of a `Percentage`
  // It is merged with that neighbour, whose value it repeats.
  bool joins_above = false;
  bool joins_left = false;
  // Of a `Number`, as its `NumberFormat` has them.
  bool percent_label = false;
  bool grouped = false;
  // The workbook shows that it sums up the cells above it.
  bool aggregates = false;
  // It is in the row that an Excel table keeps for its totals.
  bool in_totals_row = false;

  bool blank() const { return text.empty(); }
  bool is_number() const { return type == CellType::Number || type == CellType::Percentage; }
};

inline size_t filled_cells(std::span<const Cell> row) {
  return row.size() - std::ranges::count_if(row, &Cell::blank);
}

// What it takes to find a row again, and to write a number as its file does.
struct Site {
  std::string file;  // empty unless it is in a data file
  uint64_t origin = 0;
  char mark = '.';
};

// Where a cell or a row is: a name such as "units.csv:14", and its text if that is in a rule file.
struct Place {
  std::string name;
  Span span;
  // In delimited text, the row of its address is the line.
  SourceCell cell;
  Site site;
};

}  // namespace tare::io
