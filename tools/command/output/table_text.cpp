// Turns cells into text, then lines them up.
#include "tools/command/output/table_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/kernel/portable_math.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::cli {
namespace {

constexpr std::string_view kGap = "  ";
constexpr int kDigitsOfLargest = 6;
constexpr int kDigitsOfAny = 4;

struct TextColumn {
  std::string name;
  std::string measure;
  std::vector<std::string> cells;
  size_t width = 1;
  bool right_aligned = false;
  bool key = false;
};

using Part = std::vector<const TextColumn*>;

// A number that is written with plain digits when shown alone.
struct PlainNumber {
  size_t row = 0;
  int whole_digits = 0;  // 3 for 135, 0 for 0.5, -1 for 0.05
  int decimals = 0;
};

std::optional<PlainNumber> plain_number(const Value& value, const Format& format, size_t row) {
  if (!value.is<double>()) return std::nullopt;
  const double number = std::abs(value.as<double>()) * (format.percent ? 100 : 1);
  const std::string text = show_number(number);
  if (text.find_first_not_of("0123456789.") != std::string::npos) return std::nullopt;
  const size_t point = text.find('.');
  return PlainNumber{
      .row = row,
      .whole_digits = number == 0 ? 0 : static_cast<int>(std::floor(portable::log10(number))) + 1,
      .decimals = point == std::string::npos ? 0 : static_cast<int>(text.size() - point - 1)};
}

// As few as show the largest number well and lose no small one.
int shared_decimals(std::span<const PlainNumber> numbers) {
  int largest = 0;
  for (const PlainNumber& number : numbers) largest = std::max(largest, number.whole_digits);
  int decimals = 0;
  for (const PlainNumber& number : numbers) {
    const int enough = std::max(kDigitsOfLargest - largest, kDigitsOfAny - number.whole_digits);
    decimals = std::max(decimals, std::min(number.decimals, enough));
  }
  return decimals;
}

// Once a number in a column is too large to write in full, the other large ones follow it.
void match_exponents(const ResultTable& table, size_t index, std::vector<std::string>& cells) {
  constexpr double kLeastWithExponent = 1e6;
  const auto size_in = [&](const ResultRow& row) {
    const auto* number = std::get_if<double>(&row[index]);
    return number != nullptr && std::isfinite(*number) ? std::abs(*number) : 0;
  };
  const auto is_huge = [&](const ResultRow& row) { return size_in(row) > kLargestWhole; };
  const ResultColumn& column = table.columns[index];
  if (column.key || column.format.percent || std::ranges::none_of(table.rows, is_huge)) return;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (size_in(table.rows[row]) < kLeastWithExponent) continue;
    cells[row] = fmt::format("{:.{}e}", table.rows[row][index].as<double>(), kDigitsOfLargest - 1);
    const size_t sign = cells[row].find('+');
    cells[row].erase(sign, cells[row][sign + 1] == '0' ? 2 : 1);
  }
}

std::vector<std::string> cell_texts(const ResultTable& table, size_t index) {
  Format format = table.columns[index].format;
  std::vector<std::string> cells;
  std::vector<PlainNumber> numbers;
  for (const ResultRow& row : table.rows) {
    const Value& value = row[index];
    if (const auto number = plain_number(value, format, cells.size())) numbers.push_back(*number);
    cells.push_back(value.is<Missing>() ? "-" : printable(show_value(value, format, false)));
  }
  if (format.decimals) return cells;
  format.decimals = shared_decimals(numbers);
  for (const PlainNumber& number : numbers) {
    cells[number.row] = show_value(table.rows[number.row][index], format, false);
  }
  return cells;
}

TextColumn text_column(const ResultTable& table, size_t index) {
  const ResultColumn& source = table.columns[index];
  TextColumn column{.name = printable(source.name),
                    .cells = cell_texts(table, index),
                    .right_aligned = source.numeric,
                    .key = source.key};
  match_exponents(table, index, column.cells);
  if (!source.format.measure.empty()) column.measure = fmt::format("({})", source.format.measure);
  column.width = std::max(display_width(column.name), display_width(column.measure));
  for (const std::string& cell : column.cells) {
    column.width = std::max(column.width, display_width(cell));
  }
  return column;
}

size_t width_of(const Part& part) {
  size_t width = 0;
  for (const TextColumn* column : part) width += column->width + kGap.size();
  return width;
}

std::vector<Part> split_to_fit(std::span<const TextColumn> columns, size_t width) {
  Part keys;
  for (const TextColumn& column : columns) {
    if (column.key) keys.push_back(&column);
  }
  std::vector<Part> parts = {keys};
  for (const TextColumn& column : columns) {
    if (column.key) continue;
    const bool fits = width == 0 || width_of(parts.back()) + column.width <= width;
    if (!fits && parts.back().size() > keys.size()) parts.push_back(keys);
    parts.back().push_back(&column);
  }
  return parts;
}

template <class TextOf>
std::string line_of(const Part& part, const TextOf& text_of) {
  std::string line;
  for (const TextColumn* column : part) {
    const std::string text = text_of(*column);
    const std::string padding(column->width - std::min(column->width, display_width(text)), ' ');
    line += column->right_aligned ? padding + text : text + padding;
    line += kGap;
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

std::string rule_under(const TextColumn& column) {
  std::string rule;
  for (size_t i = 0; i < column.width; ++i) rule += "─";
  return rule;
}

std::string part_text(const Part& part, size_t rows, Style style) {
  const std::string names = line_of(part, [](const TextColumn& column) { return column.name; });
  const std::string measures =
      line_of(part, [](const TextColumn& column) { return column.measure; });
  std::string text = style.paint(Tone::Strong, names) + '\n';
  if (!measures.empty()) text += style.paint(Tone::Faint, measures) + '\n';
  text += style.paint(Tone::Faint, line_of(part, rule_under)) + '\n';
  for (size_t row = 0; row < rows; ++row) {
    text += line_of(part, [row](const TextColumn& column) { return column.cells[row]; }) + '\n';
  }
  return text;
}

}  // namespace

std::string table_text(const ResultTable& table, Style style) {
  std::vector<TextColumn> columns;
  columns.reserve(table.columns.size());
  for (size_t i = 0; i < table.columns.size(); ++i) columns.push_back(text_column(table, i));

  std::string text;
  if (!table.name.empty()) {
    text = fmt::format("{} ({})\n", style.paint(Tone::Strong, printable(table.name)),
                       counted(table.total_rows, "row"));
  }
  std::string_view separator;
  for (const Part& part : split_to_fit(columns, style.width)) {
    text += separator;
    text += part_text(part, table.rows.size(), style);
    separator = "\n";
  }
  const int64_t hidden = table.total_rows - std::ssize(table.rows);
  if (hidden > 0) text += style.paint(Tone::Faint, "and " + counted(hidden, "more row")) + '\n';
  return text;
}

}  // namespace tare::cli
