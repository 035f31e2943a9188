// Takes one cell back out of a column that has been read.
#pragma once

#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"

namespace tare::io {

// Numbers are in the column's declared measure.
Value value_at(const ColumnSpec& spec, const ColumnData& column, size_t row);

}  // namespace tare::io
