// Reads a host's values as one declared column's type.
#pragma once

#include <optional>

#include "runtime/tables/host/host_table.h"
#include "runtime/tables/table/batch.h"

namespace tare::io {

// Some consecutive rows of one chunk.
struct HostRows {
  const HostTable::Chunk* chunk = nullptr;
  size_t first = 0;
  size_t count = 0;
};

class HostCells {
 public:
  // `source` is the host's column, or nothing if the declared one takes its `default:`.
  HostCells(const TableSpec& table, size_t column, std::optional<size_t> source, bool percentages);

  // Whether the rows lie in memory just as the table would hold them, with no flaw.
  bool usable_in_place(const HostRows& rows) const;
  // For a chunk that is usable in place.
  ColumnData borrow(const HostTable::Chunk& chunk) const;

  void read(const HostRows& rows, Batch& batch) const;

 private:
  bool holds_amounts() const;
  bool keeps_numbers(const HostArray& array, const HostRows& rows) const;
  Cell cell_of(const HostArray& array, size_t index, std::string& spelling) const;
  void read_one(const HostRows& rows, size_t row, Batch& batch) const;
  void read_list(const HostArray& lists, size_t index, size_t row, Batch& batch) const;
  template <class T, class Convert>
  void read_quickly(const HostRows& rows, Pile<T>& into, Batch& batch, Convert convert) const;

  const ColumnSpec& spec_;
  size_t column_;
  std::optional<size_t> source_;
  // `missing:` names a number or a bool, so each value must be compared with it.
  bool has_placeholders_;
  // Its numbers are known to be fractions. Otherwise 15.0 is as doubtful a percentage as in a file.
  bool fractions_;
};

}  // namespace tare::io
