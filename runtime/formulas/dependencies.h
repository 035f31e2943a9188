// Which cells a formula reads, and which saved results a change to a cell would leave stale.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "runtime/formulas/book.h"

namespace tare::formulas {

// What the cell's formula reads directly. Where that cannot be told, as with `OFFSET`, it is all
// that it might read.
std::vector<Area> precedents(Book& book, CellId cell);

// All that some results rest on, through any number of formulas.
class Precedents {
 public:
  Precedents(Book& book, const std::vector<CellId>& results);

  // The place in `results` of the first that rests on the cell.
  std::optional<size_t> first_resting_on(CellId cell) const;

 private:
  std::map<CellId, size_t> cells_;
  std::map<Area, size_t> ranges_;
};

}  // namespace tare::formulas
