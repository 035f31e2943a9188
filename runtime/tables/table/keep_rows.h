// Drops the rows that a table's `where` leaves out.
#pragma once

#include <span>

#include "runtime/tables/table/origins.h"
#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"

namespace tare::io {

void keep_rows(const TableSpec& spec, std::span<const uint8_t> keep, TableData& data,
               Origins& origins);

}  // namespace tare::io
