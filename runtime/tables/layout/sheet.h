// A file's cells as a plain grid, and the part of it that a table's options pick out.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/tables/cells/address.h"
#include "runtime/tables/cells/cell.h"
#include "runtime/tables/table_spec.h"

namespace tare::io {

// Rows and columns count from 0. Either is absent where a whole column or row is meant.
using SheetPlaces = std::function<Place(std::optional<size_t> row, std::optional<size_t> column)>;

// A formula in Excel's notation, without its `=`. Cells that share one read it as if it had been
// copied from `origin`.
struct WrittenFormula {
  std::string text;
  Address origin;
  // It works on whole ranges at once, and may fill several cells.
  bool is_array = false;
  bool fills_several = false;
};

struct FormulaCell {
  Address address;
  std::shared_ptr<const WrittenFormula> formula;
};

struct Sheet {
  std::string name;  // for messages
  // What its workbook calls it; empty in any other file.
  std::string title;
  // In the order of their addresses. `rows` has their saved results.
  std::vector<FormulaCell> formulas;
  std::vector<std::vector<Cell>> rows;
  // For the cells to point into.
  std::deque<std::string> texts;
  std::shared_ptr<const std::vector<std::string>> shared_texts;
  // It must own what it uses, since it outlives the sheet.
  SheetPlaces place;
  // In delimited text, a cell beyond the header means that a stray separator has shifted the row.
  bool cells_can_shift = false;

  // Null if the cell has none.
  const WrittenFormula* formula_at(Address address) const;

  // Cells point into their sheet, so it cannot be copied.
  Sheet() = default;
  Sheet(Sheet&&) = default;
  Sheet& operator=(Sheet&&) = default;
};

// "A" for 0, and "AA" for 26.
std::string column_letters(size_t column);

// Both count from 1, and are 0 where the corner leaves them open, as `A:F` does.
struct Corner {
  size_t row = 0;
  size_t column = 0;
};
std::optional<Corner> parse_corner(std::string_view text);

// The rectangle that `cells:` names; the ends are not included.
struct CellRange {
  size_t top = 0;
  size_t left = 0;
  size_t bottom = SIZE_MAX;
  size_t right = SIZE_MAX;
};
std::optional<CellRange> parse_range(std::string_view text);
CellRange cell_range(const TableSpec& spec);
// "C14", and "A5:F15" or "A5:F".
std::string address_text(Address address);
std::string range_text(const CellRange& range);

// A sheet after `cells:` and `transpose:`, so that each row is a record.
class View {
 public:
  // Throws `Error` if the range is unreadable, or far too empty to be a grid or to be transposed.
  View(const Sheet& sheet, const TableSpec& spec);

  const Sheet& sheet() const { return sheet_; }
  size_t height() const { return height_; }
  size_t width(size_t row) const;
  // Blank outside the view.
  Cell at(size_t row, size_t column) const;
  std::vector<Cell> row(size_t row) const;
  Address address_of(size_t row, size_t column) const;
  bool holds_formula(size_t row, size_t column) const {
    return sheet_.formula_at(address_of(row, column)) != nullptr;
  }
  // The first filled cell of the row at or after `column`.
  std::optional<size_t> next_filled(size_t row, size_t column = 0) const;
  // The first column with a filled cell in `row` or under it.
  std::optional<size_t> leftmost_filled(size_t row) const;
  // How many of the sheet's rows (or columns, if transposed) lie before the view.
  size_t rows_before() const { return transposed_ ? range_.left : range_.top; }
  SheetPlaces places() const;

 private:
  size_t cells_in_line(size_t line) const;
  void end_at_empty_row();

  const Sheet& sheet_;
  CellRange range_;
  bool transposed_;
  size_t lines_ = 0;
  size_t height_ = 0;
};

}  // namespace tare::io
