// Matches the declared columns to a header's names.
#pragma once

#include <optional>
#include <vector>

#include "runtime/tables/layout/header.h"

namespace tare::io {

// For each declared column, its position among the names; nothing if it takes its `default:`.
using ColumnSources = std::vector<std::optional<size_t>>;
// Throws `Error` with the columns that are absent or match twice.
ColumnSources match_columns(const View& view, const Header& header, const TableSpec& spec);

}  // namespace tare::io
