// Reads the words of a table's one-line declaration.
#include "tests/fuzz/targets/declaration.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "tests/fuzz/targets/targets.h"

namespace tare::fuzz {
namespace {

constexpr size_t kMostColumns = 12;

using Word = std::pair<std::string, std::string>;

// What stands before and after `mark`, in each word that has one.
std::vector<Word> words_with(char mark, std::string_view line) {
  std::vector<Word> words;
  while (!line.empty()) {
    const std::string_view word = take_until(' ', line);
    const size_t at = word.find_first_of("=:");
    if (at == std::string_view::npos || word[at] != mark || !utf8::is_text(word)) continue;
    words.emplace_back(word.substr(0, at), word.substr(at + 1));
  }
  return words;
}

int take_count(std::string_view& text) {
  const size_t count = io::parse_count(io::take_digits(text)).value_or(0);
  return static_cast<int>(std::min<size_t>(count, std::numeric_limits<int>::max()));
}

FileOptions::Rows rows_in(std::string_view text) {
  const int first = take_count(text);
  const bool several = first > 0 && io::take(text, "-");
  return {first, several ? std::max(first, take_count(text)) : first};
}

CellKind kind_in(std::string_view letters) {
  constexpr std::string_view kLetters = "nipbtcd";  // in the order of `CellKind`
  const size_t at = letters.find_first_of(kLetters);
  if (at == std::string_view::npos) return CellKind::Text;
  return static_cast<CellKind>(kLetters.find(letters[at]));
}

Value default_for(const ColumnSpec& column) {
  if (column.list) return List{};
  if (column.kind == CellKind::Bool) return true;
  if (column.kind == CellKind::Dice) return Dice{2, 6, 1};
  if (column.kind == CellKind::Text || column.kind == CellKind::Choice) return std::string("a");
  return 1.0;
}

ColumnSpec column_of(std::string_view letters) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  ColumnSpec column{.kind = kind_in(letters), .list = has('l'), .optional = has('?')};
  column.key = has('k') && !column.list && !column.optional && column.kind != CellKind::Dice;
  column.reference = has('>') && column.kind != CellKind::Dice;
  column.filters = has('w');
  if (column.kind == CellKind::Choice) column.choices = {"a", "b", "common", "Épique"};
  if (column.kind <= CellKind::Percent) {
    if (has('s')) column.scale = 0.01;
    if (has('r')) column.range = Interval{0, 100};
    if (has('m') && column.kind != CellKind::Percent) {
      column.measure = "ms";
      column.size = {1, 1'000};
    }
  }
  if (has('f')) column.fallback = default_for(column);
  std::string_view number = letters.substr(std::min(letters.find('@'), letters.size()));
  if (io::take(number, "@")) column.position = std::max(take_count(number), 1);
  return column;
}

std::string name_in_file(const io::FoundTable* found, size_t column) {
  if (found == nullptr || found->cells.rows.empty()) return {};
  const std::vector<io::Cell>& top = found->cells.rows.front();
  if (column >= top.size() || !utf8::is_text(top[column].text)) return {};
  return std::string(top[column].text);
}

bool is_plain_name(std::string_view name) {
  return std::ranges::all_of(name, [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

}  // namespace

FileOptions declared_options(std::string_view line) {
  FileOptions options;
  for (const auto& [name, value] : words_with('=', line)) {
    if (name == "sheet") options.sheet = value;
    if (name == "cells") options.cells = value;
    if (name == "header") options.header = rows_in(value);
    if (name == "skip") options.skip = rows_in(value).first;
    if (name == "comment") options.comment = value;
    if (name == "missing") options.missing.push_back(value);
    if (name == "transpose") options.transpose = true;
    if (name == "grid") options.grid = true;
    if (name == "path") options.path = value;
    if (name == "separator" && value != "\"") options.separator = (value + ' ').front();
    if (name == "decimal") options.decimal = value == "," ? ',' : '.';
    if (name == "encoding") options.encoding = value;
    if (name == "format") options.format = value;
  }
  if (options.separator && (*options.separator & 0x80) != 0) options.separator.reset();
  return options;
}

std::vector<ColumnSpec> declared_columns(std::string_view line, const io::FoundTable* found) {
  std::vector<ColumnSpec> columns;
  size_t unnamed = 0;
  for (auto [name, letters] : words_with(':', line)) {
    if (name.empty()) name = name_in_file(found, unnamed++);
    if (name.empty() || columns.size() == kMostColumns) continue;
    ColumnSpec column = column_of(letters);
    if (is_plain_name(name) && std::ranges::count(columns, name, &ColumnSpec::name) == 0) {
      column.name = name;
    } else {
      column.name = "column" + std::to_string(columns.size() + 1);
      if (!column.position) column.header = name;
    }
    columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace tare::fuzz
