// An Excel or OpenDocument workbook: its list of sheets, and the strings and formats that they
// share.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "runtime/tables/cells/number_format.h"
#include "runtime/tables/layout/sheet.h"
#include "runtime/tables/layout/sheet_builder.h"
#include "runtime/tables/workbook/excel_table.h"
#include "runtime/tables/workbook/package.h"

namespace tare::io {

struct SheetEntry {
  std::string name;
  std::string part;
  bool hidden = false;
  // Its cells, if they were kept for the next table, and how many they count as.
  std::shared_ptr<const Sheet> kept;
  size_t size = 0;
  std::optional<ExcelTables> tables;
};

// A name for a cell, a range or a formula.
struct DefinedName {
  std::string name;
  // In Excel's notation, as if written in `origin`.
  std::string formula;
  Address origin;
  // The only sheet that knows it, if it is not the whole workbook's.
  std::optional<std::string> sheet;
};

// The `calcId` of a workbook that Tare has edited, which no spreadsheet has. It asks to be
// calculated, yet the results that it still has are sound.
inline constexpr std::string_view kEditedCalculationId = "1";

struct Workbook {
  // Throws `Error` if the file is no workbook.
  Workbook(const FileBytes& file, Span declared);

  // The limits hold for each table by itself.
  void start_table(Span declared);
  // As `read_worksheet`, but small sheets are read only once.
  std::shared_ptr<const Sheet> sheet(SheetEntry& entry);

  const ExcelTables& tables_of(SheetEntry& entry);

  // For those who go on using it once its tables are read, which may be on several threads.
  std::mutex mutex;
  Package package;
  std::vector<DefinedName> names;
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

// As a formula would name it, but fit for a terminal.
std::string sheet_reference(const std::string& name);

// An empty sheet that knows how to name its cells.
SheetBuilder start_sheet(const Package& package, const std::string& name);

// Reads all the sheets and names of an `.ods` file, which keeps them in one part.
void read_open_document(Workbook& book);

// Throws `Error` if the sheet is damaged, or if those read before it are too large together.
Sheet read_worksheet(Workbook& book, const SheetEntry& entry);

}  // namespace tare::io
