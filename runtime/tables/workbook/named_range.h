// Finds the cells that an Excel table's name or a defined name stands for.
#pragma once

#include <string>

#include "runtime/tables/workbook/workbook.h"

namespace tare::io {

struct NamedRange {
  SheetEntry* sheet = nullptr;
  CellRange range;
};

// Only on `sheet`, unless that is null. Throws `Error` unless exactly one range has the name.
NamedRange named_range(Workbook& book, const std::string& name, const SheetEntry* sheet,
                       Span declared);

}  // namespace tare::io
