// Makes a sheet from cells that come with their addresses, as a spreadsheet program stores them.
#pragma once

#include "runtime/tables/cells/number_format.h"
#include "runtime/tables/layout/sheet.h"

namespace tare::io {

// Blank cells take no room. Throws `Error` if the others take too much.
class SheetBuilder {
 public:
  // `name` is for sentences, and a place is `place_prefix` and then an address such as "C14".
  SheetBuilder(std::string name, std::string place_prefix);

  // Keeps its own trimmed copy of the text.
  void put(Address address, Cell cell);
  // For trimmed text that outlives the sheet.
  void put_shared(Address address, const Cell& cell);
  // False if `stored` is not a number.
  bool put_number(Address address, std::string_view stored, const FormatCode& code);
  // A copy that lasts as long as the sheet.
  std::string_view keep(std::string_view text);
  // Null if it is blank.
  Cell* find(Address address);
  // The range counts towards the limit on cells.
  void for_each_address(const CellRange& range, const std::function<void(Address)>& visit);
  void put_formula(Address address, std::shared_ptr<const WrittenFormula> formula);

  void merge(const CellRange& range) { merges_.push_back(range); }
  // Gives each merged cell the value of its range.
  Sheet finish();
  // The cells that it has made room for, with each row as one more.
  size_t size() const { return spent_ + height_; }

 private:
  Cell& cell_at(Address address);
  void spend(size_t cells);
  void spread(const CellRange& range, const std::vector<size_t>& filled_rows,
              const std::vector<size_t>& filled_columns);

  Sheet sheet_;
  std::vector<CellRange> merges_;
  size_t spent_ = 0;
  size_t height_ = 0;
  std::string shown_;
};

}  // namespace tare::io
