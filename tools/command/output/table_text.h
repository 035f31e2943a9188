// Rows of results as an aligned table for a person.
#pragma once

#include <string>

#include "runtime/tables/result_table.h"
#include "tools/command/output/style.h"

namespace tare::cli {

// The title is left out if the table has no name. One that is wider than the terminal comes in
// parts, each with the key.
std::string table_text(const ResultTable& table, Style style);

}  // namespace tare::cli
