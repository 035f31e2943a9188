// Puts new values into a workbook's cells, and leaves all else in it as it is.
#pragma once

#include <map>
#include <set>

#include "runtime/tables/edit/sheet_value.h"
#include "runtime/tables/workbook/workbook.h"

namespace tare::io {

struct NewCell {
  SheetValue value;
  // How a cell that had no type is to be shown.
  bool is_percentage = false;
};

struct SheetChanges {
  std::map<Address, NewCell> cells;
  // Formulas whose saved results are to go, so that a spreadsheet works them out.
  std::set<Address> stale;
};
// By the sheet's place in the workbook.
using WorkbookChanges = std::map<size_t, SheetChanges>;

// Without the stale results. Throws `Error` if a cell holds a formula.
WorkbookChanges changes_to(Workbook& book, std::span<const CellEdit> edits);

// The file's new bytes.
std::string edited_workbook(Workbook& book, const WorkbookChanges& changes);

// The changes to the XML of one part.
Splices edit_worksheet(std::string_view xml, const SheetChanges& changes);
Splices edit_open_document(std::string_view xml, const WorkbookChanges& changes);

}  // namespace tare::io
