// Reads the top of a data file, and keeps it until the file changes.
#include "tools/assist/headers.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <mutex>

#include "runtime/tables/layout/header.h"
#include "runtime/tables/sample.h"
#include "support/platform/data_file.h"

namespace tare::assist {
namespace {

constexpr size_t kSampledRows = 2 * io::kHeaderSearchRows;
constexpr size_t kKeptSamples = 32;

using Sample = std::shared_ptr<const std::vector<io::FoundTable>>;

// Null if the host has a say in what the file holds.
Sample sample_of(const Knowledge& knowledge, const Table& table) {
  const FileOptions& options = table.options;
  std::string key = fmt::format("{}\n{}\n{}\n{}\n{}\n{}", table.path, options.sheet.value_or(""),
                                options.path.value_or(""), options.separator.value_or(' '),
                                options.encoding.value_or(""), options.format.value_or(""));
  for (const io::DataFile& file : io::data_files(table.path, knowledge.files, {})) {
    std::error_code problem;
    if (file.answer.refusal || file.answer.other_path ||
        !std::filesystem::is_regular_file(file.path, problem)) {
      return nullptr;
    }
    key += fmt::format(
        "\n{} {} {}", file.path, std::filesystem::file_size(file.path, problem),
        std::filesystem::last_write_time(file.path, problem).time_since_epoch().count());
  }
  static std::mutex guard;
  static std::map<std::string, Sample> kept;
  const std::scoped_lock lock(guard);
  if (const auto known = kept.find(key); known != kept.end()) return known->second;
  if (kept.size() >= kKeptSamples) kept.clear();
  Sample sample = std::make_shared<const std::vector<io::FoundTable>>(
      io::sample_file(table.path, options, kSampledRows));
  return kept[key] = std::move(sample);
}

void add_cell(DataColumn& column, std::string_view text) {
  column.has_blanks = column.has_blanks || text.empty();
  if (!text.empty()) column.cells.emplace_back(text);
}

std::vector<DataColumn> fields_in(const io::FoundTable& found, const Table& table) {
  std::vector<DataColumn> columns;
  for (const std::vector<io::Cell>& cells : io::cells_by_field(found)) {
    const std::string_view name = found.cells.rows.front()[columns.size()].text;
    DataColumn& column = columns.emplace_back(DataColumn{std::string(name)});
    for (const io::Cell& cell : cells)
      add_cell(column, std::ranges::count(table.options.missing, cell.text) > 0 ? "" : cell.text);
  }
  return columns;
}

std::vector<DataColumn> columns_in(const io::FoundTable& found, const Table& table) {
  if (found.has_fields) return fields_in(found, table);
  TableSpec spec{.name = table.name, .options = table.options};
  for (const Column& column : table.columns) {
    if (!column.is_input()) continue;
    spec.columns.push_back(
        {.name = column.name, .header = column.header, .position = column.position});
  }
  const io::View view(found.cells, spec);
  io::Header header = io::find_header(view, spec);
  // Until a column is declared, a title looks as good as the header under it.
  if (header.matches == 0 && !spec.options.header) {
    const auto filled = [](const io::Header& one) {
      return std::ssize(one.names) - std::ranges::count(one.names, "");
    };
    for (int row = 1; filled(header) < 2 && row <= std::ssize(found.cells.rows); ++row) {
      spec.options.header = FileOptions::Rows{row, row};
      if (io::Header next = io::find_header(view, spec); filled(next) > 1) header = std::move(next);
    }
  }
  std::vector<DataColumn> columns;
  for (size_t at = 0; at < header.names.size(); ++at) {
    DataColumn& column = columns.emplace_back(DataColumn{header.names[at]});
    for (size_t row = header.end_row + spec.options.skip; row < view.height(); ++row) {
      if (!view.next_filled(row)) continue;
      const std::string_view text = view.at(row, at).text;
      add_cell(column, std::ranges::count(table.options.missing, text) > 0 ? "" : text);
    }
  }
  return columns;
}

std::vector<DataColumn> file_columns(const Knowledge& knowledge, const Table& table) {
  if (table.options.grid) return {{"$row"}, {"$column"}, {"$value"}};
  try {
    const Sample sample = sample_of(knowledge, table);
    if (!sample || sample->empty()) return {};
    const auto picked = std::ranges::find_if(*sample, [&](const io::FoundTable& found) {
      if (table.options.sheet) return found.options.sheet == table.options.sheet;
      return table.options.path ? found.options.path == table.options.path : !found.hidden;
    });
    return columns_in(picked == sample->end() ? sample->front() : *picked, table);
  } catch (const Error&) {
    return {};  // Evaluation reports it.
  }
}

std::vector<DataColumn> written_columns(const std::vector<syntax::WrittenRow>& rows) {
  std::vector<DataColumn> columns;
  for (const syntax::Name& cell : rows.front().cells) columns.push_back({cell.text});
  for (const syntax::WrittenRow& row : std::span(rows).subspan(1)) {
    for (size_t at = 0; at < columns.size() && !row.divider; ++at) {
      add_cell(columns[at], at < row.cells.size() ? row.cells[at].text : "");
    }
  }
  return columns;
}

}  // namespace

std::vector<DataColumn> data_columns(const Knowledge& knowledge, const Table& table) {
  std::vector<DataColumn> columns;
  if (table.origin == Origin::File) columns = file_columns(knowledge, table);
  if (table.origin == Origin::Written) columns = written_columns(*table.written);
  for (int at = 0; at < std::ssize(columns); ++at) {
    const std::string loose = io::loose_name(columns[at].header);
    columns[at].declared = std::ranges::any_of(table.columns, [&](const Column& column) {
      if (column.position) return *column.position == at + 1;
      // A name with no type yet is still being typed.
      return column.is_input() && !column.type.is_error() &&
             io::loose_name(column.header.value_or(column.name)) == loose;
    });
  }
  return columns;
}

const syntax::Option* find_option(const syntax::Options& options, std::string_view name) {
  const auto found = std::ranges::find_if(
      options, [&](const syntax::Option& one) { return one.name.text == name; });
  return found == options.end() ? nullptr : &*found;
}

const syntax::Name* written_header(const syntax::Table& table, const syntax::Binding& column) {
  if (table.rows.empty() || column.value || find_option(column.options, "from")) return nullptr;
  const std::vector<syntax::Name>& cells = table.rows.front().cells;
  auto found = std::ranges::find(cells, column.name.text, &syntax::Name::text);
  if (found == cells.end()) {
    found = std::ranges::find(cells, io::loose_name(column.name.text),
                              [](const syntax::Name& cell) { return io::loose_name(cell.text); });
  }
  return found == cells.end() ? nullptr : &*found;
}

}  // namespace tare::assist
