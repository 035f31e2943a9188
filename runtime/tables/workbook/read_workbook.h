// Reads tables from Excel workbooks. Every failure is an `Error`.
#pragma once

#include "runtime/tables/formats.h"

namespace tare::io {

// The sheet that `sheet:` names, or else the only one that has the declared columns.
std::unique_ptr<TableBuilder> read_workbook(const FileToRead& from);

// The sheet that `sheet:` names, or else all that have anything in them.
std::vector<FoundTable> sample_workbook(const std::string& path, const FileOptions& options,
                                        size_t most_rows);

}  // namespace tare::io
