// The tables that Excel's "Format as Table" marks out on a sheet.
#pragma once

#include <map>
#include <string>

#include "runtime/tables/layout/sheet.h"
#include "runtime/tables/workbook/package.h"

namespace tare::io {

struct ExcelTable {
  std::string name;
  CellRange whole;
  // Without the header and the totals.
  CellRange data;
  CellRange totals;
  // The sheet's column for each name, in folded case.
  std::map<std::string, size_t> columns;
};

// By name, in folded case.
using ExcelTables = std::map<std::string, ExcelTable>;

ExcelTables read_excel_tables(Package& package, const std::string& sheet_part);

}  // namespace tare::io
