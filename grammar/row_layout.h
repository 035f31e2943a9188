// Aligns the rows that are written in one table.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "grammar/syntax.h"

namespace tare::syntax {

// Nothing is padded to match text wider than this, so one long line cannot swell all the others.
inline constexpr size_t kWidestAligned = 100;

// A written row with its cells as they are typed.
struct TypedRow {
  explicit TypedRow(const WrittenRow& row);

  std::vector<std::string> cells;
  bool divider = false;
  // In `| 1 | # why`, the remark is read as a cell. A bar after it would hide that slip.
  bool ends_in_remark = false;
};

class RowLayout {
 public:
  RowLayout() = default;
  explicit RowLayout(std::span<const TypedRow> rows);

  // One of those rows, padded.
  std::string aligned(const TypedRow& row) const;

 private:
  struct Column {
    size_t width = 1;
    bool to_the_right = false;
  };

  std::vector<Column> columns_;
};

}  // namespace tare::syntax
