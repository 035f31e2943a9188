// The helpers that the tests of reading and writing share.
#include "fixtures.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "runtime/tables/cells/list_text.h"
#include "runtime/tables/table/value_at.h"
#include "runtime/tables/write_table.h"
#include "support/text/strings.h"

namespace tare::test {

Scratch::Scratch() : before_(std::filesystem::current_path()) {
  std::string pattern = std::filesystem::temp_directory_path() / "tare-io-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("no scratch folder");
  folder_ = pattern;
  std::filesystem::current_path(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::current_path(before_, ignored);
  std::filesystem::remove_all(folder_, ignored);
}

void put_file(const std::string& path, std::string_view bytes) {
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
}

void spoil_unseen(const std::string& path) {
  const auto time = std::filesystem::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary) << "spoilt";
  std::filesystem::last_write_time(path, time);
}

std::string file_text(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

TableSpec declare(std::string_view columns, FileOptions options) {
  const std::map<std::string_view, CellKind> kinds = {
      {"number", CellKind::Number}, {"int", CellKind::Int},   {"percent", CellKind::Percent},
      {"bool", CellKind::Bool},     {"text", CellKind::Text}, {"choice", CellKind::Choice},
      {"dice", CellKind::Dice}};
  TableSpec spec{.name = "t", .options = std::move(options)};
  for (std::string_view text : io::split_list(columns, ",")) {
    ColumnSpec& column = spec.columns.emplace_back();
    column.key = io::take(text, "key ");
    column.optional = text.ends_with('?');
    text.remove_suffix(column.optional ? 1 : 0);
    std::vector<std::string_view> parts = io::split_list(text, ":");
    column.name = parts.front();
    if (parts.size() == 1) continue;
    column.list = io::take(parts[1], "list of ");
    column.kind = kinds.at(parts[1]);
    if (column.kind == CellKind::Choice) column.choices = {"common", "Épique"};
  }
  return spec;
}

std::string columns_of(const TableSpec& spec, const TableData& data) {
  std::string text;
  for (size_t column = 0; column < spec.columns.size(); ++column) {
    List values;
    for (size_t row = 0; row < data.rows; ++row) {
      values.push_back(io::value_at(spec.columns[column], data.columns[column], row));
    }
    text += (column == 0 ? "" : " ") + to_json(values);
  }
  return text;
}

std::string messages_of(const Error& failure) {
  std::string text;
  for (const Diagnostic& diagnostic : failure.diagnostics()) {
    if (!text.empty()) text += '\n';
    if (!diagnostic.data_place.empty()) text += diagnostic.data_place + ": ";
    text += diagnostic.message;
  }
  return text;
}

std::string read_csv(const TableSpec& spec, std::string_view bytes, const RowFilter& filter) {
  const Scratch scratch;
  put_file("t.csv", bytes);
  Workers workers(2);
  return outcome(spec, [&] { return read_table_file(spec, "t.csv", filter, workers); });
}

Diagnostic first_error(const TableSpec& spec, std::string_view bytes) {
  const Scratch scratch;
  put_file("t.csv", bytes);
  Workers workers(1);
  try {
    read_table_file(spec, "t.csv", {}, workers);
  } catch (const Error& failure) {
    return failure.diagnostics().front();
  }
  throw std::runtime_error("the file was read without an error");
}

}  // namespace tare::test
