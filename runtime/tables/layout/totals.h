// Finds the rows that sum up those above them, as totals and averages do, and so are no records.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/tables/cells/cell.h"

namespace tare::io {

// How many of a table's last rows may be totals, or notes under them.
inline constexpr size_t kClosingRows = 8;

struct TotalsRow {
  uint64_t origin = 0;
  std::vector<Cell> cells;
  std::shared_ptr<std::deque<std::string>> texts;  // for the cells to point into
  // It closes the table and is called a total or an average, but its numbers do not bear that out.
  bool is_in_doubt = false;
};

// Gives false for a row that is surely no total. An empty row ends a section.
using RowVisitor = std::function<bool(uint64_t origin, std::span<const Cell> row)>;
using RowWalk = std::function<void(const RowVisitor& visit)>;

// Its first word or words, or nothing if it has only numbers.
std::string_view label_of(std::span<const Cell> row);

// Whether a label, or a word in it, is one such as `Total` or `Average`.
bool mentions_totals(std::string_view label);

// A quick look at one of the closing rows. Unless one passes, `find_totals` finds nothing.
bool may_be_totals(std::span<const Cell> row);

// In order. Subtotals count only in a table that also closes with such a row.
std::vector<TotalsRow> find_totals(const RowWalk& walk);

// The same for the rows [first, end), of which it asks for only the last few unless it must.
using RowGetter = std::function<std::vector<Cell>(size_t row)>;
std::vector<TotalsRow> find_totals(size_t first, size_t end, const RowGetter& row_at);

bool is_among(std::span<const TotalsRow> totals, uint64_t origin);

}  // namespace tare::io
