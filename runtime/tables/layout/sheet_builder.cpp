// Stores addressed cells, and spreads the values of merged ones.
#include "runtime/tables/layout/sheet_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// Small, since a workbook may have thousands of sheets with next to nothing in them.
constexpr size_t kFirstTextBlockBytes = 256;
constexpr size_t kTextBlockBytes = size_t{1} << 16;
// A merge of more rows or columns than this, such as a whole column, reaches only those in use.
constexpr size_t kLongMerge = 256;

std::vector<size_t> lines_between(size_t begin, size_t end, const std::vector<size_t>& filled) {
  if (end - begin > kLongMerge) {
    return {std::ranges::lower_bound(filled, begin), std::ranges::lower_bound(filled, end)};
  }
  std::vector<size_t> lines(end - begin);
  std::iota(lines.begin(), lines.end(), begin);
  return lines;
}

// "t.xlsx, Units!C14" for a cell, and "t.xlsx, Units, row 14" for a whole row.
std::string place_text(std::string prefix, std::optional<size_t> row,
                       std::optional<size_t> column) {
  if (row && column) return fmt::format("{}{}{}", prefix, column_letters(*column), *row + 1);
  if (prefix.ends_with('!')) prefix.replace(prefix.size() - 1, 1, ", ");
  if (row) return fmt::format("{}row {}", prefix, *row + 1);
  return fmt::format("{}column {}", prefix, column_letters(column.value_or(0)));
}

}  // namespace

SheetBuilder::SheetBuilder(std::string name, std::string place_prefix) {
  sheet_.name = std::move(name);
  sheet_.place = [prefix = std::move(place_prefix)](std::optional<size_t> row,
                                                    std::optional<size_t> column) {
    return Place{.name = place_text(prefix, row, column),
                 .cell = {.address = {row.value_or(kSheetRows), column.value_or(kSheetColumns)}}};
  };
}

void SheetBuilder::put(Address address, Cell cell) {
  cell.text = keep(trim(cell.text));
  put_shared(address, cell);
}

std::string_view SheetBuilder::keep(std::string_view text) {
  if (text.empty()) return {};
  std::deque<std::string>& blocks = sheet_.texts;
  if (blocks.empty() || blocks.back().size() + text.size() > blocks.back().capacity()) {
    const size_t room = blocks.empty() ? kFirstTextBlockBytes : kTextBlockBytes;
    blocks.emplace_back().reserve(std::max(room, text.size()));
  }
  const size_t start = blocks.back().size();
  return std::string_view(blocks.back().append(text)).substr(start);
}

Cell* SheetBuilder::find(Address address) {
  if (address.row >= sheet_.rows.size()) return nullptr;
  std::vector<Cell>& cells = sheet_.rows[address.row];
  const bool filled = address.column < cells.size() && !cells[address.column].blank();
  return filled ? &cells[address.column] : nullptr;
}

void SheetBuilder::for_each_address(const CellRange& range,
                                    const std::function<void(Address)>& visit) {
  const size_t bottom = std::min(range.bottom, kSheetRows);
  const size_t right = std::min(range.right, kSheetColumns);
  if (range.top >= bottom || range.left >= right) return;
  spend((bottom - range.top) * (right - range.left));
  for (size_t row = range.top; row < bottom; ++row) {
    for (size_t column = range.left; column < right; ++column) visit({row, column});
  }
}

void SheetBuilder::put_shared(Address address, const Cell& cell) {
  if (!cell.blank()) cell_at(address) = cell;
}

bool SheetBuilder::put_number(Address address, std::string_view stored, const FormatCode& code) {
  const std::optional<ShownNumber> number = show_stored_number(stored, code, shown_);
  if (!number) return false;
  put_shared(address, {.text = keep(number->text),
                       .type = number->format.type,
                       .number = number->value,
                       .percent_label = number->format.percent_label,
                       .grouped = number->format.grouped});
  return true;
}

void SheetBuilder::put_formula(Address address, std::shared_ptr<const WrittenFormula> formula) {
  cell_at(address);
  sheet_.formulas.push_back({address, std::move(formula)});
}

Cell& SheetBuilder::cell_at(Address address) {
  if (address.row >= height_) {
    height_ = address.row + 1;
    sheet_.rows.resize(height_);
  }
  std::vector<Cell>& cells = sheet_.rows[address.row];
  if (address.column >= cells.size()) {
    spend(address.column + 1 - cells.size());
    // Rows tend to be as long as the one above.
    if (cells.empty() && address.row > 0) cells.reserve(sheet_.rows[address.row - 1].size());
    while (cells.size() <= address.column) cells.emplace_back();
  }
  return cells[address.column];
}

void SheetBuilder::spend(size_t cells) {
  spent_ += cells;
  if (spent_ <= limits::kSheetCells) return;
  throw Error(
      error(fmt::format("{} has more than {} cells", sheet_.name, with_commas(limits::kSheetCells)))
          .suggest("delete any cells far to the right of the table, or save it as CSV"));
}

void SheetBuilder::spread(const CellRange& range, const std::vector<size_t>& filled_rows,
                          const std::vector<size_t>& filled_columns) {
  const auto stored = [&](size_t row, size_t column) {
    return row < sheet_.rows.size() && column < sheet_.rows[row].size();
  };
  Cell value = stored(range.top, range.left) ? sheet_.rows[range.top][range.left] : Cell{};
  const std::vector<size_t> rows = lines_between(range.top, range.bottom, filled_rows);
  const std::vector<size_t> columns = lines_between(range.left, range.right, filled_columns);
  spend((rows.size() + 1) * (columns.size() + 1));
  for (const size_t row : rows) {
    for (const size_t column : columns) {
      value.joins_above = row > range.top;
      value.joins_left = column > range.left;
      // A blank must still cover any value that the merge hides.
      if (!value.blank() || stored(row, column)) cell_at({row, column}) = value;
    }
  }
}

Sheet SheetBuilder::finish() {
  std::vector<FormulaCell>& formulas = sheet_.formulas;
  std::ranges::stable_sort(formulas, {}, &FormulaCell::address);
  formulas.erase(std::ranges::unique(formulas, {}, &FormulaCell::address).begin(), formulas.end());
  if (merges_.empty()) return std::move(sheet_);
  std::vector<size_t> rows;
  std::set<size_t> used;
  for (size_t row = 0; row < sheet_.rows.size(); ++row) {
    const std::vector<Cell>& cells = sheet_.rows[row];
    if (!cells.empty()) rows.push_back(row);
    for (size_t column = 0; column < cells.size(); ++column) {
      if (!cells[column].blank()) used.insert(column);
    }
  }
  const std::vector<size_t> columns(used.begin(), used.end());
  for (const CellRange& range : merges_) spread(range, rows, columns);
  return std::move(sheet_);
}

}  // namespace tare::io
