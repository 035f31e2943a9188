// Classifies a sheet's cells, and weighs which way a block runs.
#include "runtime/analysis/init/workbook/sheet_scan.h"

#include <algorithm>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/number_text.h"

namespace tare::init {
namespace {

SheetScan::Content content_of(const io::Cell& cell, bool has_formula) {
  if (cell.blank()) return has_formula ? SheetScan::Value : SheetScan::Empty;
  if (cell.type != io::CellType::Text || cell.text == "TRUE" || cell.text == "FALSE" ||
      io::is_numeric(cell))
    return SheetScan::Value;
  if (has_formula) return SheetScan::ShownWord;
  return io::is_placeholder(cell.text) ? SheetScan::Placeholder : SheetScan::Word;
}

}  // namespace

SheetScan::SheetScan(Book& book, size_t sheet) : book_(book), sheet_(sheet) {
  const io::Sheet& cells = book.sheet(sheet);
  for (size_t row = 0; row < cells.rows.size(); ++row) {
    std::vector<Content>& contents = rows_.emplace_back();
    for (const io::Cell& one : cells.rows[row])
      contents.push_back(content_of(one, cells.formula_at({row, contents.size()}) != nullptr));
  }
}

size_t SheetScan::count(size_t row, size_t left, size_t end, Content content) const {
  size_t found = 0;
  for (size_t column = left; column < end; ++column) found += at(row, column) == content ? 1 : 0;
  return found;
}

size_t SheetScan::own_labels(size_t row, size_t left, size_t end) const {
  size_t found = 0;
  for (size_t column = left; column < end; ++column)
    found += is_label(row, column) && !cell(row, column).joins_left ? 1 : 0;
  return found;
}

io::Cell SheetScan::cell(size_t row, size_t column) const {
  return column < width(row) ? book_.sheet(sheet_).rows[row][column] : io::Cell{};
}

void SheetScan::take(const Area& area) {
  for (size_t row = area.first.row; row <= area.last.row && row < height(); ++row) {
    for (size_t column = area.first.column; column <= area.last.column && column < width(row);
         ++column)
      rows_[row][column] = Empty;
  }
}

bool SheetScan::runs_across(const Area& area) const {
  int64_t copies = 0;
  int64_t changes = 0;
  const auto is_change = [](Content a, Content b) {
    return (a == Word && b == Value) || (a == Value && b == Word);
  };
  for (size_t row = area.first.row + 1; row <= area.last.row; ++row) {
    for (size_t column = area.first.column + 1; column <= area.last.column; ++column) {
      if (row < area.last.row && is_change(at(row, column), at(row + 1, column))) ++changes;
      if (column < area.last.column && is_change(at(row, column), at(row, column + 1))) --changes;
      const formulas::ResolvedFormula* own = book_.formula({sheet_, {row, column}});
      if (own == nullptr || cell(row, column).aggregates) continue;
      const auto is_copied_to = [&](io::Address address) {
        const formulas::ResolvedFormula* other = book_.formula({sheet_, address});
        return other != nullptr && other->shape == own->shape;
      };
      copies +=
          (is_copied_to({row, column + 1}) ? 1 : 0) - (is_copied_to({row + 1, column}) ? 1 : 0);
    }
  }
  return area.width() > 2 &&
         (copies != 0 ? copies > 0 : changes >= static_cast<int64_t>(area.width()) - 1);
}

std::string SheetScan::title_above(const Area& area) const {
  for (size_t row = area.first.row; row-- > 0 && row + 2 >= area.first.row;) {
    std::vector<io::Cell> own;
    for (size_t column = area.first.column; column <= area.last.column; ++column) {
      if (at(row, column) != Empty && !cell(row, column).joins_left)
        own.push_back(cell(row, column));
    }
    if (own.size() == 1 && (at(row, area.first.column) == Word))
      return std::string(own.front().text);
    if (own.size() > 1) break;
  }
  return {};
}

}  // namespace tare::init
