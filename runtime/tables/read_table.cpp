// Reads and joins a table's files, and reads the cells that are typed into rules or commands.
#include "runtime/tables/read_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "runtime/tables/cells/list_text.h"
#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/formats.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "runtime/tables/reading_watch.h"
#include "runtime/tables/table/value_at.h"
#include "support/platform/glob.h"
#include "support/text/strings.h"

namespace tare {
namespace {

using namespace io;

// No file has a column `$file`, so its default is what every format reads.
TableSpec spec_for_file(TableSpec spec, const std::string& path) {
  for (ColumnSpec& column : spec.columns) {
    if (column.header == kFileColumn) column.fallback = file_label(path);
  }
  return spec;
}

// A file that cannot be read does not hide the mistakes in the others.
TableData read_files(const TableSpec& spec, std::span<const DataFile> files,
                     const RowFilter& filter, Workers& workers,
                     const std::shared_ptr<OpenFiles>& shared) {
  std::deque<TableSpec> specs;
  std::vector<std::unique_ptr<TableBuilder>> parts;
  Diagnostics problems;
  const auto note = [&](const Error& failure) {
    problems.insert(problems.end(), failure.diagnostics().begin(), failure.diagnostics().end());
  };
  for (const DataFile& file : files) {
    if (!specs.empty())
      ReadingWatch::report(static_cast<double>(specs.size()) / static_cast<double>(files.size()));
    const FileFormat& format = format_of(file.path, spec.options, spec.declared);
    try {
      OpenFiles own;
      parts.push_back(format.read({specs.emplace_back(spec_for_file(spec, file.path)), file, filter,
                                   workers, shared ? *shared : own}));
      parts.back()->name_file(file.path);
    } catch (const Error& failure) {
      note(failure);
      if (problems.size() >= kListedMistakes) break;
    }
  }
  if (parts.empty()) throw Error(std::move(problems));
  try {
    TableData data = TableBuilder::join(spec, std::move(parts))->finish(workers);
    if (problems.empty()) return data;
  } catch (const Error& failure) {
    if (problems.empty()) throw;
    note(failure);
  }
  throw Error(std::move(problems));
}

SheetPlaces places_in_rules(std::vector<syntax::WrittenRow> rows) {
  const Source* rules = rows.front().span.source;
  return [rows = std::make_shared<const decltype(rows)>(std::move(rows)),
          keep_alive = rules == nullptr ? nullptr : rules->shared_from_this()](
             std::optional<size_t> row, std::optional<size_t> column) {
    const syntax::WrittenRow& written = (*rows)[row.value_or(0)];
    const Span cell =
        column && *column < written.cells.size() ? written.cells[*column].span : Span{};
    return Place{written.span ? written.span.place() : "",
                 cell ? cell : written.span,
                 {.address = {row.value_or(kNoPosition), column.value_or(kNoPosition)}}};
  };
}

TableData read_without_file(const TableSpec& spec, const RowSource& source) {
  Workers alone(1);
  const RowFilter keep_all;
  return TableBuilder::read(spec, source, keep_all)->finish(alone);
}

// A file's other cells show what its commas and signs mean, but a typed value stands alone.
void refuse_unclear_number(const ColumnSpec& column, std::string_view text,
                           const std::string& place) {
  const bool is_signed =
      text.starts_with('+') ||
      (column.kind != CellKind::Percent &&
       (text.starts_with('-') || text.starts_with("\u2212") || text.starts_with("\u2013")));
  if (is_signed && text.ends_with('%') && parse_number(text, '.')) {
    throw Error(error(fmt::format("`{}` looks like a change to `{}`, but its new value is needed",
                                  text, column.name))
                    .in_data(place)
                    .suggest("work out the new value, and write that"));
  }
  const std::string_view digits = text.substr(0, text.find_last_of("0123456789") + 1);
  const size_t comma = digits.find(',');
  if (comma == std::string_view::npos || !reads_both_ways(digits)) return;
  throw Error(error(fmt::format("the comma in `{}` may mark thousands or decimals", text))
                  .in_data(place)
                  .suggest(fmt::format("write `{0}{1}` or `{0}.{1}`", text.substr(0, comma),
                                       text.substr(comma + 1))));
}

}  // namespace

TableData read_table_file(const TableSpec& spec, const std::string& path, const RowFilter& filter,
                          Workers& workers, const FileAccess& files, SharedFiles* shared) {
  const std::shared_ptr<OpenFiles> open_files = shared == nullptr ? nullptr : shared->take(path);
  const std::vector<DataFile> found = data_files(path, files, spec.declared);
  FileVersions versions;
  for (const DataFile& file : found) versions[file.path] = version_now(file);
  TableData data = read_files(spec, found, filter, workers, open_files);
  data.versions = std::move(versions);
  if (path == "-") return data;
  for (const DataFile& file : found) data.files.push_back(file.path);
  return data;
}

TableData read_written_rows(const TableSpec& spec, std::span<const syntax::WrittenRow> rows) {
  std::vector<syntax::WrittenRow> written;
  Sheet sheet;
  for (const syntax::WrittenRow& row : rows) {
    if (row.divider) continue;
    written.push_back(row);
    std::vector<Cell>& cells = sheet.rows.emplace_back();
    for (const syntax::Name& cell : row.cells) cells.push_back({without_guard(trim(cell.text))});
  }
  if (written.empty()) return read_without_file(spec, {.fill = [](TableBuilder&) {}});
  sheet.name = fmt::format("the header of `{}`", spec.name);
  sheet.place = places_in_rules(std::move(written));
  sheet.cells_can_shift = true;
  TableSpec with_header = spec;
  with_header.options = {.header = FileOptions::Rows{}};
  return read_without_file(with_header,
                           rows_of_sheet(sheet, with_header, {.setting = Setting::WrittenRows}));
}

Value read_value(const ColumnSpec& column, std::string_view text, const std::string& place) {
  text = trim(text);
  if (column.optional && text == "none") return Missing{};
  if (is_amount(column.kind)) {
    for (const std::string_view item :
         column.list ? split_list(text, ",;|[]()") : std::vector{text})
      refuse_unclear_number(column, item, place);
  }
  TableSpec spec{.columns = {column}};
  ColumnSpec& as_typed = spec.columns.front();
  as_typed.scale.reset();
  as_typed.fallback.reset();
  as_typed.size = {};
  const auto fill = [&](TableBuilder& table) {
    Batch batch = table.make_batch();
    batch.add_rows(0, 1);
    batch.read(0, 0, {text});
    table.add_only_batch(batch);
  };
  const TableData data = read_without_file(
      spec, {.setting = Setting::SingleValue,
             .place = [&](uint64_t, std::optional<size_t>) { return Place{place}; },
             .fill = fill});
  return value_at(as_typed, data.columns.front(), 0);
}

}  // namespace tare
