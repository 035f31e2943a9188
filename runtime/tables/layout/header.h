// Finds a table's header, and looks columns up among its names.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/tables/layout/sheet.h"
#include "runtime/tables/layout/spelling.h"

namespace tare::io {

// How many rows are searched for the header.
inline constexpr size_t kHeaderSearchRows = 50;

// `header: none`
inline constexpr FileOptions::Rows kNoHeader{0, 0};
inline bool is_headerless(const FileOptions& options) {
  return options.header && options.header->last == kNoHeader.last;
}

// The columns that a workbook has without a header: the name of a row's sheet, and its number
// there.
inline constexpr std::string_view kSheetColumn = "$sheet";
inline constexpr std::string_view kRowColumn = "$row";

inline bool is_supplied(const ColumnSpec& column, const FileOptions& options) {
  return column.header == kSheetColumn || (column.header == kRowColumn && !options.grid);
}

// What the header is expected to call it.
inline const std::string& wanted_name(const ColumnSpec& column) {
  return column.header ? *column.header : column.name;
}

struct Header {
  // The view's rows [first_row, end_row); none if it has no such rows, or no filled cell.
  size_t first_row = 0;
  size_t end_row = 0;
  // With `header: none` it has no rows, and an empty name for each column.
  std::vector<std::string> names;
  // How many declared columns it names.
  size_t matches = 0;
  // The blank columns to the left of the table.
  size_t margin = 0;
};

// With no declared columns, it is the first row that has anything in it.
Header find_header(const View& view, const TableSpec& spec);
// Throws `Error` if there is none.
Header require_header(const View& view, const TableSpec& spec);
// The row that names the most declared columns, whatever `header:` and `skip:` say.
Header likeliest_header(const View& view, const TableSpec& spec);

// Looks columns up among a header's names, which must outlive it.
class ColumnFinder {
 public:
  explicit ColumnFinder(const std::vector<std::string>& names);

  // The positions that fit the column best.
  std::vector<size_t> find(const ColumnSpec& column) const;

 private:
  const std::vector<std::string>& names_;
  std::unordered_map<std::string, std::vector<size_t>> by_loose_name_;
};

// Whether it has every declared column that has no `default:`.
bool has_required_columns(const Header& header, const TableSpec& spec);

}  // namespace tare::io
