// Puts a table's mistakes into words, in the order of the file.
#pragma once

#include "runtime/tables/table/repeated_keys.h"
#include "runtime/tables/table/table_builder.h"

namespace tare::io {

// Says that `count` rows of totals were left out, of which the first has this label.
Diagnostic totals_note(const TableSpec& spec, std::string_view label, size_t count);

// For a closing row that may be a record, or totals that are out of date.
Diagnostic doubtful_totals(const TableSpec& spec, std::string_view label);

// The first few, and a count if there are more.
Diagnostics report(const TableSpec& spec, const RowSource& source, const TableData& data,
                   const Origins& origins, const Mistakes& mistakes, const RepeatedKeys& repeats);

}  // namespace tare::io
