// Which saved results a change to some cells leaves stale.
#pragma once

#include <set>
#include <span>

#include "runtime/formulas/book.h"

namespace tare::formulas {

// Every formula of the workbook that rests on one of the cells, through any number of others.
std::set<CellId> dependents(Book& book, std::span<const CellId> changed);

}  // namespace tare::formulas
