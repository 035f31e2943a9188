// Reads a param's value from a data file, as a table of one column.
#pragma once

#include <string>
#include <vector>

#include "runtime/tables/read_table.h"

namespace tare {

struct ParamData {
  // In the declared measure.
  Value value;
  // "Balance.xlsx, Vars!B7"
  std::string place;
  // Those of a workbook that it was read from.
  std::vector<io::SourceCell> cells;
  std::vector<std::string> files;
  io::FileVersions versions;
  // The table that it was read as, and where each of its rows is.
  TableSpec table;
  std::vector<io::Place> places;
};

// A list is read from the items at a `path:` or the cells of a range, or else from one cell.
// Throws `Error` if the value is not there or does not suit the column.
ParamData read_param(const ColumnSpec& column, const ParamSource& source, Workers& workers,
                     const FileAccess& files, io::SharedFiles* shared);

}  // namespace tare
