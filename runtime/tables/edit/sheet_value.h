// A new value for a spreadsheet's cell, which has a type of its own.
#pragma once

#include "runtime/tables/edit/cell_edit.h"

namespace tare::io {

struct SheetValue {
  enum Kind : uint8_t { Blank, Number, Bool, Text };

  Kind kind = Blank;
  // A number has every digit and a point, and a bool is `1` or `0`.
  std::string text;
};

// A number that was typed as text stays text, and a bool keeps its words. Text is never a formula.
SheetValue sheet_value(const CellEdit& edit, const Cell& old, bool was_bool);

}  // namespace tare::io
