// Finds the rows whose key an earlier row has.
#pragma once

#include <span>
#include <vector>

#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"
#include "support/platform/workers.h"

namespace tare::io {

struct RepeatedKeys {
  struct Repeat {
    size_t row;
    size_t first_row;
  };

  // In no order. The earliest that a report has room for are among them.
  std::vector<Repeat> listed;
  size_t count = 0;
};

// Only rows with a 1 in `counts` take part; all do if it is empty.
RepeatedKeys find_repeated_keys(const TableSpec& spec, const TableData& data,
                                std::span<const uint8_t> counts, Workers& workers);

}  // namespace tare::io
