// What a format is given in order to put new values into a file's cells.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/tables/cells/cell.h"
#include "runtime/tables/edit/splice.h"
#include "runtime/tables/table_spec.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/data_file.h"

namespace tare::io {

struct CellEdit {
  std::string name;  // "units.footman.hp"
  Place place;
  // The table that reads the cell, and its column.
  const TableSpec* table = nullptr;
  ColumnSpec column;
  // In the declared measure, and after any `scale:`.
  Value value;
  // `1.125` is to be written `1.1250`, since the file may not show its decimal mark otherwise.
  bool shows_mark = false;

  // That it cannot be written, because of `cause`.
  Error refusal(std::string_view cause, std::string help = {}) const;
  Error formula_refusal() const;
  Error no_column_refusal() const;
};

// Some cells that one table reads from a file, whose bytes are its `answer.contents`.
struct FileToEdit {
  const TableSpec& spec;
  const DataFile& file;
  std::span<const CellEdit> edits;
};

}  // namespace tare::io
