// Reads one column of split records, taking the plainest cells without the general reader.
#pragma once

#include <span>

#include "runtime/tables/delimited/records.h"
#include "runtime/tables/table/batch.h"

namespace tare::io {

// A record that is a row of the table.
struct RowCells {
  uint32_t first;
  uint32_t count;
};

// Reads the cell at `position` of each row into the batch's `column`.
void read_column(const Records& records, std::span<const RowCells> rows, size_t position,
                 Batch& batch, size_t column);

}  // namespace tare::io
