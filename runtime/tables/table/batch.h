// Some consecutive rows, read as their columns' types. A format fills one and adds it to the table.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/tables/cells/column_reader.h"
#include "runtime/tables/table/origins.h"

namespace tare::io {

inline constexpr size_t kListedMistakes = 20;

// A flaw in one cell, or in a row that then is not part of the table.
struct Mistake {
  uint64_t origin = 0;
  size_t row = 0;
  std::optional<uint32_t> column;
  Flaw flaw = Flaw::None;
  // It does not count if the table's `where` leaves its row out.
  bool excusable = false;
  std::string text;
  // The decimal mark of its file, once it is part of a table.
  std::optional<DecimalMark> mark;
};

struct Mistakes {
  std::vector<Mistake> listed;
  // How many more there were, none of them excusable or among the first.
  size_t unlisted = 0;
  // Rows whose key could not be read, and so is equal to no other.
  std::vector<size_t> keyless_rows;

  // `firm` counts the earlier mistakes that are sure to be reported before this one.
  bool has_room(Flaw flaw, bool excusable, size_t& firm) {
    if (excusable) return true;
    if (firm < kListedMistakes) {
      firm += reported_once(flaw) ? 0 : 1;
      return true;
    }
    unlisted += reported_once(flaw) ? 0 : 1;
    return false;
  }
};

class Batch {
 public:
  // What one cell showed of the decimal mark.
  struct Sign {
    size_t row;
    size_t column;
    DecimalEvidence evidence;
  };

  Batch(const TableSpec& spec, DecimalMark decimal, bool filtered, bool notes_signs = false);

  void clear();
  // Every row that is added needs one cell read in each column, in the order of the rows.
  void add_rows(uint64_t first_origin, size_t count) { origins_.add(first_origin, count); }
  void read(size_t column, size_t row, const Cell& cell) {
    const Flaw flaw = columns_[column].read(cell);
    if (flaw != Flaw::None) refuse_cell(column, row, flaw, columns_[column].culprit());
    if (notes_signs_) note_sign(column, row);
  }
  void read_items(size_t column, size_t row, std::span<const Cell> items) {
    const Flaw flaw = columns_[column].read_cells(items);
    if (flaw != Flaw::None) refuse_cell(column, row, flaw, columns_[column].culprit());
  }
  // In place of `read`, for a cell whose flaw the format itself has found.
  void refuse(size_t column, size_t row, Flaw flaw, std::string_view text) {
    columns_[column].read({});
    refuse_cell(column, row, flaw, text);
  }
  void refuse_row(uint64_t origin, Flaw flaw, std::string_view text);

  ColumnReader& column(size_t index) { return columns_[index]; }
  const ColumnReader& column(size_t index) const { return columns_[index]; }
  const Origins& origins() const { return origins_; }
  Mistakes& mistakes() { return mistakes_; }
  // If so, evidence is kept cell by cell, and every number must come through `read`.
  bool notes_signs() const { return notes_signs_; }
  const std::vector<Sign>& signs() const { return signs_; }

 private:
  void refuse_cell(size_t column, size_t row, Flaw flaw, std::string_view text);

  void note_sign(size_t column, size_t row);

  bool filtered_;
  bool notes_signs_;
  std::vector<Sign> signs_;
  std::vector<ColumnReader> columns_;
  Origins origins_;
  Mistakes mistakes_;
  std::vector<size_t> firm_in_column_;
  size_t firm_rows_ = 0;
};

}  // namespace tare::io
