// Reads tables from Excel workbooks. Every failure is an `Error`.
#pragma once

#include "runtime/tables/formats.h"

namespace tare::io {

struct Workbook;

// The place in `Workbook::sheets` of the one that `sheet:` would name so.
size_t sheet_number(Workbook& book, const std::string& name);

// The sheets that `sheet:` or `table:` name, or else the only one that has the declared columns.
std::unique_ptr<TableBuilder> read_workbook(const FileToRead& from);

inline bool is_workbook(const FileFormat& format) { return format.read == read_workbook; }

// The sheet that `sheet:` names, or else all that have anything in them.
std::vector<FoundTable> sample_workbook(const DataFile& source, const FileOptions& options,
                                        size_t most_rows);

}  // namespace tare::io
