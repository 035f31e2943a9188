// Holds every translation against the results that the workbook has saved.
#pragma once

#include "runtime/analysis/init/starter.h"
#include "runtime/analysis/init/workbook/book_draft.h"

namespace tare::init {

// Thrown for a table that does not read as it was drafted.
struct MisreadTable {
  Area area;
  std::string reason;
};

// Runs the draft, and turns each formula that fails or differs back into an input, until none does.
// Throws `MisreadTable` or `Error` if even its inputs cannot be read.
void prove_formulas(Book& book, BookDraft& draft, const Request& request);

}  // namespace tare::init
