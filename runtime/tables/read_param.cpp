// Turns `cell:` or `path:` into the options of a table, and its rows into one value.
#include "runtime/tables/read_param.h"

#include <fmt/format.h>

#include "runtime/tables/layout/header.h"
#include "runtime/tables/table/value_at.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare {
namespace {

// `cell:` is an address, a range, or else a name that the workbook defines.
void point_at_cell(const std::string& cell, FileOptions& options) {
  options.header = io::kNoHeader;
  const std::optional<io::Corner> corner = io::parse_corner(cell);
  if (corner && corner->row > 0 && corner->column > 0 && corner->column <= io::kSheetColumns) {
    options.cells = fmt::format("{0}:{0}", cell);
  } else if (const auto range = io::parse_range(cell)) {
    options.cells = cell;
    options.transpose = range->right - range->left > 1;
    if (options.transpose && range->bottom - range->top > 1) options.cells.reset();
  }
  if (!options.cells) options.table = cell;
}

TableSpec table_for_param(ColumnSpec column, const ParamSource& source) {
  TableSpec spec{.name = column.name,
                 .declared = source.span,
                 .options = source.options,
                 .is_one_value = true};
  if (source.cell) {
    point_at_cell(*source.cell, spec.options);
    column.position = 1;
  } else {
    column.header = "$value";
  }
  spec.columns.push_back(std::move(column));
  return spec;
}

Value value_of_rows(const ColumnSpec& column, const TableData& data, const ParamSource& source) {
  if (data.rows == 1) return io::value_at(column, data.columns.front(), 0);
  if (data.rows == 0 && column.optional) return Missing{};
  if (data.rows == 0 && column.kind == CellKind::Text && !column.list) return std::string();
  if (column.list) {
    List items;
    for (size_t row = 0; row < data.rows; ++row) {
      const Value part = io::value_at(column, data.columns.front(), row);
      if (part.is<List>())
        items.insert(items.end(), part.as<List>().begin(), part.as<List>().end());
    }
    return items;
  }
  const std::string where = fmt::format(
      "`{}` is read from `{}` of {}", column.name,
      io::excerpt(source.cell.value_or(source.options.path.value_or(""))), printable(source.path));
  if (data.rows == 0) {
    throw Error(error(where + ", which is blank")
                    .at(source.span)
                    .suggest("fill it in, or end the param's type in `?` to allow a blank"));
  }
  throw Error(error(fmt::format("{}, which has {}", where,
                                counted(static_cast<int64_t>(data.rows), "value")))
                  .at(source.span)
                  .suggest("name one of them, or declare the param a `list of` them"));
}

}  // namespace

ParamData read_param(const ColumnSpec& column, const ParamSource& source, Workers& workers,
                     const FileAccess& files, io::SharedFiles* shared) {
  const TableSpec table = table_for_param(column, source);
  const TableData data = read_table_file(table, source.path, {}, workers, files, shared);
  ParamData read{.value = value_of_rows(column, data, source),
                 .place = data.rows == 0 ? source.path : data.place_of(0),
                 .files = data.files,
                 .versions = data.versions,
                 .table = table};
  for (size_t row = 0; source.cell && row < data.rows; ++row)
    read.places.push_back(data.site_of(row, 0));
  for (size_t row = 0; data.cell_of && row < data.rows; ++row)
    read.cells.push_back(data.cell_of(row, 0));
  if (!read.cells.empty()) {
    // A row's place ends in ", row 7".
    read.place = read.place.substr(0, read.place.rfind(", ")) + '!' +
                 io::address_text(read.cells.front().address);
  }
  return read;
}

}  // namespace tare
