// Supplies a table's rows from a grid of cells that is held in memory.
#pragma once

#include "runtime/tables/layout/sheet.h"
#include "runtime/tables/table/table_builder.h"

namespace tare::io {

// Gives `source` its `place` and its `fill`, which needs the sheet and the spec to stay alive.
// Throws `Error` if the header does not fit the declared columns.
RowSource rows_of_sheet(const Sheet& sheet, const TableSpec& spec, RowSource source);

// The sheet's rows, or columns if transposed, that would be read as records.
std::vector<size_t> record_rows(const Sheet& sheet, const TableSpec& spec);

inline bool is_comment(std::string_view first_cell, const FileOptions& options) {
  return options.comment && !options.comment->empty() && first_cell.starts_with(*options.comment);
}

// A comment starts in the table's first column, or in the `margin` columns to the left of that.
bool is_empty_or_comment(std::span<const Cell> row, size_t margin, const FileOptions& options);
bool is_empty_or_comment(const View& view, size_t row, size_t margin, const FileOptions& options);

}  // namespace tare::io
