// What a reader gives back: typed columns, and where each row came from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/tables/cells/address.h"
#include "runtime/tables/cells/cell.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/buffer.h"
#include "support/platform/file_bytes.h"

namespace tare {

struct TextItems {
  // The stored texts, in UTF-8 and end to end.
  Buffer<char> bytes;
  Buffer<uint64_t> ends;
  // Which of them each item is. Where it is not allocated, each item has its own.
  Buffer<uint32_t> picks;

  std::string_view stored(size_t index) const {
    const uint64_t begin = index == 0 ? 0 : ends[index - 1];
    return {bytes.data() + begin, static_cast<size_t>(ends[index] - begin)};
  }
  std::string_view operator[](size_t item) const {
    return stored(picks.allocated() ? picks[item] : item);
  }
};

// Only the buffers of the column's kind are allocated. A missing cell holds zero or "".
struct ColumnData {
  Buffer<double> numbers;  // in base measures, and never NaN; a die's bonus
  Buffer<double> dice_counts;
  Buffer<double> dice_sides;
  Buffer<uint8_t> flags;
  Buffer<int64_t> choices;  // positions in `ColumnSpec::choices`, from 0
  TextItems texts;

  // For a list, the buffers above hold all items end to end, and this is where each row's end.
  Buffer<uint64_t> list_ends;
  // For an optional column, 1 for each row that is missing.
  Buffer<uint8_t> missing;
  // For a list of optional items, 1 for each item that is missing.
  Buffer<uint8_t> missing_items;
};

struct TableData {
  size_t rows = 0;
  std::vector<ColumnData> columns;  // as in the spec
  // "units.csv:14"
  std::function<std::string(size_t row)> place_of;
  // Where a cell of one of the columns is in its workbook, if it is in one.
  std::function<io::SourceCell(size_t row, size_t column)> cell_of;
  // Where a cell of one of the columns is, in any kind of source.
  std::function<io::Place(size_t row, size_t column)> site_of;
  // Whether any sheet that it was read from has a formula.
  bool has_formulas = false;
  // Every file that was read.
  std::vector<std::string> files;
  io::FileVersions versions;
  // What the designer should know of how the rows were read.
  Diagnostics notes;
  // Keeps alive the memory of columns that are borrowed.
  std::shared_ptr<const void> lender;
};

}  // namespace tare
