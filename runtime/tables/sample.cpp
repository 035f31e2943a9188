// Has each file sampled by its format, and joins the tables that the files of a glob share.
#include "runtime/tables/sample.h"

#include <algorithm>

#include "runtime/tables/formats.h"
#include "support/platform/glob.h"

namespace tare::io {
namespace {

using Row = std::vector<Cell>;

Cell copy_into(Sheet& sheet, Cell cell) {
  if (!cell.blank()) cell.text = sheet.texts.emplace_back(cell.text);
  return cell;
}

void add_file_column(FoundTable& table, const std::string& path) {
  Sheet& sheet = table.cells;
  const Cell label = copy_into(sheet, {file_label(path)});
  for (Row& row : sheet.rows) {
    row.insert(row.begin(), &row == &sheet.rows.front() ? Cell{kFileColumn} : label);
  }
  for (std::vector<size_t>& columns : table.columns_of_cells) {
    for (size_t& column : columns) ++column;
    columns.insert(columns.begin(), 0);
  }
}

void join_records(FoundTable& all, const FoundTable& more, size_t most_rows) {
  std::vector<Row>& rows = all.cells.rows;
  std::vector<size_t> positions;
  for (const Cell& field : more.cells.rows.front()) {
    Row& fields = rows.front();
    positions.push_back(std::ranges::find(fields, field.text, &Cell::text) - fields.begin());
    if (positions.back() == fields.size()) fields.push_back(copy_into(all.cells, field));
  }
  for (size_t row = 1; row < more.cells.rows.size() && rows.size() < most_rows; ++row) {
    rows.emplace_back();
    for (const Cell& cell : more.cells.rows[row]) rows.back().push_back(copy_into(all.cells, cell));
    for (size_t& column : all.columns_of_cells.emplace_back(more.columns_of_cells[row]))
      column = positions[column];
  }
  all.spare_fields += more.spare_fields;
}

// The rows that both start with are the header. A file that starts otherwise is left out.
void join_rows(Sheet& all, const Sheet& more, size_t most_rows) {
  const auto same = [](const Row& left, const Row& right) {
    return std::ranges::equal(left, right, {}, &Cell::text, &Cell::text);
  };
  auto row = std::ranges::mismatch(more.rows, all.rows, same).in1;
  if (row == more.rows.begin()) return;
  for (; row != more.rows.end() && all.rows.size() < most_rows; ++row) {
    Row& joined = all.rows.emplace_back();
    for (const Cell& cell : *row) joined.push_back(copy_into(all, cell));
  }
}

}  // namespace

std::vector<std::vector<Cell>> cells_by_field(const FoundTable& table) {
  const std::vector<Row>& rows = table.cells.rows;
  std::vector<std::vector<Cell>> fields(rows.front().size());
  size_t records = 0;
  for (size_t row = 1; row < rows.size(); ++row) {
    if (std::ranges::all_of(rows[row], &Cell::blank)) continue;
    ++records;
    for (size_t at = 0; at < rows[row].size(); ++at)
      fields[table.columns_of_cells[row][at]].push_back(rows[row][at]);
  }
  for (std::vector<Cell>& cells : fields) {
    if (cells.size() < records) cells.emplace_back();
  }
  return fields;
}

std::vector<FoundTable> sample_file(const std::string& path, const FileOptions& options,
                                    size_t most_rows, const FileAccess& files) {
  std::vector<FoundTable> tables;
  for (const DataFile& source : data_files(path, files, {})) {
    const std::string& file = source.path;
    for (FoundTable& found : format_of(file, options, {}).sample_file(source, options, most_rows)) {
      if (found.has_fields && file != path) add_file_column(found, file);
      const auto known = std::ranges::find_if(tables, [&](const FoundTable& table) {
        return table.options.sheet == found.options.sheet &&
               table.options.path == found.options.path && table.has_fields == found.has_fields;
      });
      if (known == tables.end()) {
        tables.push_back(std::move(found));
      } else {
        if (found.has_fields) {
          join_records(*known, found, most_rows);
        } else {
          join_rows(known->cells, found.cells, most_rows);
        }
        known->mixed_fields.merge(found.mixed_fields);
        known->nested_lists.merge(found.nested_lists);
      }
    }
  }
  return tables;
}

}  // namespace tare::io
