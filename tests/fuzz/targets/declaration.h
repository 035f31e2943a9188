// Declares a table in one line that still means something after any mutation.
//
// Words are separated by spaces, and one that makes no sense is passed over. `NAME=VALUE` is an
// option of `from`, such as `skip=2`, `header=1-2` or `grid=`. `NAME:LETTERS` is a column, with a
// letter for its type and for each of its options. A column with no name takes that of the next
// one in the file, so that one line suits many files.
#pragma once

#include <string_view>

#include "runtime/tables/sample.h"
#include "runtime/tables/table_spec.h"

namespace tare::fuzz {

FileOptions declared_options(std::string_view line);

// Only what the checker would let through. `found` may be null.
std::vector<ColumnSpec> declared_columns(std::string_view line, const io::FoundTable* found);

}  // namespace tare::fuzz
