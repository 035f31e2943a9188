// Reads a table from a spreadsheet program's cells, where only text has a decimal mark to settle.
#pragma once

#include "runtime/tables/formats.h"

namespace tare::io {

std::unique_ptr<TableBuilder> read_sheet(const Sheet& sheet, const FileToRead& from);

// For a workbook's sheet. `layout` is the table with any `table:` turned to `cells:`.
std::unique_ptr<TableBuilder> read_sheet(const Sheet& sheet, const FileToRead& from,
                                         const TableSpec& layout, const SheetSource& origin);

}  // namespace tare::io
