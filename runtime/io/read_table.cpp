// Picks the reader for a file's format, and reads the cells that are typed into rules or commands.
#include "runtime/io/read_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "grammar/wording.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/delimited/read_delimited.h"
#include "runtime/io/layout/sheet_rows.h"
#include "runtime/io/table/value_at.h"

namespace tare {
namespace {

using namespace io;

constexpr std::array<std::string_view, 3> kTextFormats = {"csv", "tsv", "txt"};
// Reading one of these as text would give puzzling messages, or worse, none.
constexpr std::array<std::string_view, 9> kOtherFormats = {"xlsx", "xlsm",    "xls",  "xlsb", "ods",
                                                           "slk",  "numbers", "json", "jsonl"};

std::string format_of(const TableSpec& spec, const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension();
  const std::string format =
      fold_case(spec.options.format.value_or(ending.empty() ? "" : ending.substr(1)));
  if (std::ranges::count(kOtherFormats, format) > 0) {
    throw Error(error(fmt::format("cannot read `{}`: `{}` files are not supported", printable(path),
                                  format))
                    .at(spec.declared)
                    .suggest("save the table as CSV"));
  }
  if (spec.options.format && std::ranges::count(kTextFormats, format) == 0) {
    throw Error(error(fmt::format("there is no format called `{}`", excerpt(format)))
                    .at(spec.declared)
                    .suggest("`format:` can be `\"csv\"`, `\"tsv\"` or `\"txt\"`"));
  }
  return format;
}

void refuse_option(const TableSpec& spec, const std::string& path, std::string_view option,
                   std::string_view meant_for) {
  throw Error(error(fmt::format("`{}:` is for {}, but `{}` is delimited text", option, meant_for,
                                printable(path)))
                  .at(spec.declared)
                  .suggest(fmt::format("take `{}:` out", option)));
}

SheetPlaces places_in_rules(std::vector<syntax::WrittenRow> rows) {
  const Source* rules = rows.front().span.source;
  return [rows = std::make_shared<const decltype(rows)>(std::move(rows)),
          keep_alive = rules == nullptr ? nullptr : rules->shared_from_this()](
             std::optional<size_t> row, std::optional<size_t> column) {
    const syntax::WrittenRow& written = (*rows)[row.value_or(0)];
    const Span cell =
        column && *column < written.cells.size() ? written.cells[*column].span : Span{};
    return Place{written.span ? written.span.place() : "", cell ? cell : written.span};
  };
}

TableData read_without_file(const TableSpec& spec, const RowSource& source) {
  Workers alone(1);
  const RowFilter keep_all;
  return TableBuilder::read(spec, source, keep_all)->finish(alone);
}

}  // namespace

TableData read_table_file(const TableSpec& spec, const std::string& path, const RowFilter& filter,
                          Workers& workers) {
  const std::string format = format_of(spec, path);
  if (spec.options.sheet) refuse_option(spec, path, "sheet", "workbooks");
  if (spec.options.path) refuse_option(spec, path, "path", "JSON files");
  TableData data = read_delimited(spec, {path, format == "tsv" ? '\t' : ','}, filter, workers);
  if (path != "-") data.files = {path};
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
