// A sheet as the search for tables sees it: what each cell is, and which are taken.
#pragma once

#include <string>
#include <vector>

#include "runtime/analysis/init/workbook/usage.h"

namespace tare::init {

class SheetScan {
 public:
  // A `Word` is typed text; a `Value` is a number, a flag, or a formula that shows no text.
  enum Content : uint8_t { Empty, Word, ShownWord, Placeholder, Value };

  SheetScan(Book& book, size_t sheet);

  size_t sheet() const { return sheet_; }
  size_t height() const { return rows_.size(); }
  size_t width(size_t row) const { return row < height() ? rows_[row].size() : 0; }
  // What is taken counts as empty.
  Content at(size_t row, size_t column) const {
    return column < width(row) ? rows_[row][column] : Empty;
  }
  bool is_label(size_t row, size_t column) const {
    return at(row, column) == Word || at(row, column) == ShownWord;
  }
  size_t count(size_t row, size_t left, size_t end, Content content) const;
  size_t filled(size_t row, size_t left, size_t end) const {
    return end - left - count(row, left, end, Empty);
  }
  // A merged one counts once.
  size_t own_labels(size_t row, size_t left, size_t end) const;
  io::Cell cell(size_t row, size_t column) const;
  void take(const Area& area);

  // Whether formulas are copied along the rows of the area rather than down it, or else its rows
  // are each of one kind and its columns are not.
  bool runs_across(const Area& area) const;
  // A lone text just above the area.
  std::string title_above(const Area& area) const;

 private:
  Book& book_;
  size_t sheet_;
  std::vector<std::vector<Content>> rows_;
};

}  // namespace tare::init
