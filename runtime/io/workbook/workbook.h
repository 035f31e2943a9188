// An Excel workbook: its list of sheets, and the strings and formats that they share.
#pragma once

#include <string>
#include <vector>

#include "runtime/io/cells/number_format.h"
#include "runtime/io/layout/sheet.h"
#include "runtime/io/workbook/package.h"

namespace tare::io {

struct SheetEntry {
  std::string name;
  std::string part;
  bool hidden = false;
};

struct Workbook {
  // Throws `Error` if the file is no workbook.
  Workbook(const DataFile& from, Span declared);

  Package package;
  // Without those that are only a chart.
  std::vector<SheetEntry> sheets;
  std::shared_ptr<std::vector<std::string>> strings = std::make_shared<std::vector<std::string>>();
  // By a cell's style.
  std::vector<NumberFormat> formats;
  // Its writer has asked for every formula to be calculated when it is opened.
  bool awaits_calculation = false;
  // The size of the sheets that have been read.
  size_t cells_read = 0;
};

// Throws `Error` if the sheet is damaged, or if those read before it are too large together.
Sheet read_worksheet(Workbook& book, const SheetEntry& entry);

}  // namespace tare::io
