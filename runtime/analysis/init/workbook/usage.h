// How a workbook's formulas use its cells, which tells a table from a list of constants.
#pragma once

#include <set>
#include <vector>

#include "runtime/formulas/book.h"

namespace tare::init {

using formulas::Area;
using formulas::Book;
using formulas::CellId;

struct Usage {
  // The cells that are read one at a time,
  std::set<CellId> cells;
  // and of those, the ones that a formula points at: not for being in its own row, or in step with
  // it.
  std::set<CellId> pointed_at;
  std::set<Area> ranges;

  bool overlaps_range(const Area& area) const;
};

std::vector<CellId> formula_cells(Book& book, size_t sheet);

Usage survey_usage(Book& book);

}  // namespace tare::init
