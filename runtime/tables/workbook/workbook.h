// An Excel workbook: its list of sheets, and the strings and formats that they share.
#pragma once

#include <string>
#include <vector>

#include "runtime/tables/cells/number_format.h"
#include "runtime/tables/layout/sheet.h"
#include "runtime/tables/workbook/package.h"

namespace tare::io {

struct SheetEntry {
  std::string name;
  std::string part;
  bool hidden = false;
  // Its cells, if they were kept for the next table, and how many they count as.
  std::shared_ptr<const Sheet> kept;
  size_t size = 0;
};

struct Workbook {
  // Throws `Error` if the file is no workbook.
  Workbook(const FileBytes& file, Span declared);

  // The limits hold for each table by itself.
  void start_table(Span declared);
  // As `read_worksheet`, but small sheets are read only once.
  std::shared_ptr<const Sheet> sheet(SheetEntry& entry);

  Package package;
  // Without those that are only a chart.
  std::vector<SheetEntry> sheets;
  std::shared_ptr<std::vector<std::string>> strings = std::make_shared<std::vector<std::string>>();
  // By a cell's style.
  std::vector<FormatCode> formats;
  // Its writer has asked for its formulas to be calculated, or says that they were not.
  bool awaits_calculation = false;
  // The size of the sheets that this table has looked at, and of all that are kept.
  size_t cells_read = 0;
  size_t cells_kept = 0;
};

// Throws `Error` if the sheet is damaged, or if those read before it are too large together.
Sheet read_worksheet(Workbook& book, const SheetEntry& entry);

}  // namespace tare::io
