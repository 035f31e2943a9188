// Results held as whole columns, which a host can use without visiting each cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/model/type.h"
#include "runtime/tables/result_table.h"

namespace tare::columnar {

enum class Kind : uint8_t { Number, Bool, Text, Dice, List, Record };

// The cells of one column. Each array that its kind uses has an item for every row.
struct Cells {
  // All present, and zero or empty. The type holds no rows.
  Cells(Type cell_type, size_t count);

  void put(size_t row, Value value);
  void mark_missing(size_t row);
  bool is_missing(size_t row) const { return !missing.empty() && missing[row] != 0; }
  Value at(size_t row) const;

  Type type;
  Kind kind;
  size_t rows;
  std::vector<double> numbers;  // NaN where missing
  std::vector<uint8_t> bools;
  std::vector<std::string> texts;  // also dice, as they are written
  std::vector<Value> values;       // dice, lists and records
  std::vector<uint8_t> missing;    // empty if none is
};

struct Columns {
  size_t rows = 0;
  std::vector<ResultColumn> headings;
  std::vector<Cells> cells;  // for each heading
};

// There is a type for each of the table's columns.
Columns from_rows(ResultTable table, std::span<const Type> types);

}  // namespace tare::columnar
