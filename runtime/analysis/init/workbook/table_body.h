// Finds how far down the rows under a header belong to it.
#pragma once

#include "runtime/analysis/init/workbook/sheet_scan.h"

namespace tare::init {

// The row after the last of a table whose records start at `first`, in the columns [left, end).
size_t end_of_body(const SheetScan& scan, size_t first, size_t left, size_t end);

// How many rows of nothing but words, such as types or descriptions, lie between the header and the
// first values.
size_t describing_rows(const SheetScan& scan, const Area& area);

}  // namespace tare::init
