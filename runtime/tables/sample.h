// Looks at a data file for which no columns are declared yet, as `tare init` must.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/model/file_options.h"
#include "runtime/tables/layout/sheet.h"
#include "support/platform/file_access.h"

namespace tare::io {

struct FoundTable {
  // The `sheet:` or `path:` that picks it, where the file needs one.
  FileOptions options;
  // A hidden sheet, or records nested inside other records.
  bool hidden = false;
  // Its first rows, with any titles above the header.
  Sheet cells;
  // The first row is not in the file: it holds the `from:` that reaches each field of a record.
  bool has_fields = false;
  // Records may differ widely, so a row then has only its own cells. This has the column of each.
  std::vector<std::vector<size_t>> columns_of_cells;
  // How many fields are left out for being too many; those in the fewest records go first.
  size_t spare_fields = 0;
  // Those left out for being a single value in some records and a list or a record in others.
  std::set<std::string> mixed_fields;
  // Those left out for being lists of records or of lists.
  std::set<std::string> nested_lists;
};

// For a table that has fields: each one's cells in the order of the records, then one blank if any
// lacks it.
std::vector<std::vector<Cell>> cells_by_field(const FoundTable& table);

// Every table in the file, or in the files of a glob, with at most `most_rows` rows of each.
// Throws `Error` if it cannot be read.
std::vector<FoundTable> sample_file(const std::string& path, const FileOptions& options,
                                    size_t most_rows, const FileAccess& files = {});

}  // namespace tare::io
