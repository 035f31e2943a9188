// Spells a new value as the one that it replaces was spelled.
#pragma once

#include "runtime/tables/edit/cell_edit.h"

namespace tare::io {

// What the file must hold for the column to read `number`, given its `scale:`.
double stored_amount(double number, const ColumnSpec& column);

// For a cell that holds only text, and held `old`: with its decimal mark, `%`, measure, words for
// true and false, and separator of items. `value` is the edit's, or one of its items.
std::string spelled_like(std::string_view old, const Value& value, const CellEdit& edit);

// The same with the `'` that stops a spreadsheet from running text as a formula.
std::string guarded_like(std::string_view old, const CellEdit& edit);

}  // namespace tare::io
