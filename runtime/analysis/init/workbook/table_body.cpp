// Holds each row against what the columns have held so far.
#include "runtime/analysis/init/workbook/table_body.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

namespace tare::init {
namespace {

using enum SheetScan::Content;

constexpr size_t kMostEmptyRows = 3;
constexpr size_t kMostDescribingRows = 3;

// Whether a row has typed words where the rows above it have values.
bool is_next_header(const SheetScan& scan, size_t row, size_t left, size_t end,
                    const std::vector<int>& values, bool after_gap) {
  size_t over_values = 0;
  size_t numeric = 0;
  std::set<std::string_view> words;
  for (size_t column = left; column < end; ++column) {
    if (scan.cell(row, column).joins_left) continue;
    numeric += values[column - left] > 0 && scan.at(row, column) != Empty ? 1 : 0;
    if (scan.at(row, column) != Word) continue;
    over_values += values[column - left] > 0 ? 1 : 0;
    // A header's words differ, where those of a transposed table's row need not.
    const std::string_view word = scan.cell(row, column).text;
    if (!words.insert(word).second && !after_gap && word != scan.cell(row, left).text) return false;
  }
  const size_t labels = scan.own_labels(row, left, end);
  const bool is_title = scan.at(row, left) == Word && end - left > 2 &&
                        (labels == 1 || labels * 4 <= end - left) && values.front() != 1;
  return !is_title && over_values > 0 && over_values == numeric &&
         scan.count(row, left, end, Value) == 0;
}

// After empty rows, a row goes on with the table if it is about as wide and has the same kinds.
bool resumes(const SheetScan& scan, size_t row, size_t left, size_t end,
             const std::vector<int>& values, size_t usual) {
  size_t alike = 0;
  for (size_t column = left; column < end; ++column) {
    const SheetScan::Content content = scan.at(row, column);
    alike += content != Empty && (content == Value) == (values[column - left] > 0) ? 1 : 0;
  }
  const bool sticks_out = scan.at(row, end) != Empty && scan.at(row, end - 1) != Empty &&
                          scan.at(row + 1, end) != Empty;
  return end - left > 2 && !sticks_out && alike * 3 >= usual * 2 &&
         scan.count(row, left, end, Value) > 0;
}

}  // namespace

size_t end_of_body(const SheetScan& scan, size_t first, size_t left, size_t end) {
  std::vector<int> values(end - left);
  size_t bottom = first;
  size_t usual = 0;
  for (size_t row = first; row < scan.height() && row <= bottom + kMostEmptyRows; ++row) {
    const size_t filled = scan.filled(row, left, end);
    if (filled == 0) continue;
    const bool after_gap = row > bottom && usual > 0;
    if (is_next_header(scan, row, left, end, values, after_gap)) break;
    // A section's title belongs to the table only if records follow it.
    if (end - left > 2 && scan.own_labels(row, left, end) == 1 &&
        scan.count(row, left, end, Word) == filled &&
        (after_gap || is_next_header(scan, row + 1, left, end, values, true)))
      continue;
    if (after_gap && !resumes(scan, row, left, end, values, usual)) break;
    if (usual == 0 && row > first + 1) break;
    for (size_t column = left; column < end; ++column)
      values[column - left] +=
          scan.at(row, column) == Value
              ? 1
              : (scan.at(row, column) == Word && values[column - left] > 0 ? -1 : 0);
    usual = usual == 0 ? filled : std::max((usual + filled) / 2, size_t{2});
    bottom = row + 1;
  }
  return bottom;
}

size_t describing_rows(const SheetScan& scan, const Area& area) {
  const size_t left = area.first.column;
  const size_t end = area.last.column + 1;
  size_t rows = 0;
  while (rows <= kMostDescribingRows &&
         scan.count(area.first.row + 1 + rows, left, end, Value) == 0)
    ++rows;
  if (rows > kMostDescribingRows || area.first.row + rows >= area.last.row) return 0;
  for (; rows > 0; --rows) {
    size_t labels = 0;
    for (size_t column = left; column < end; ++column) {
      labels +=
          scan.at(area.first.row + rows, column) == Word && scan.at(area.last.row, column) == Value
              ? 1
              : 0;
    }
    if (labels >= 2 || (labels == 1 && rows > 1)) break;
  }
  return rows;
}

}  // namespace tare::init
