// The formats that tables are read from, and which one a file is in.
#pragma once

#include "runtime/tables/edit/cell_edit.h"
#include "runtime/tables/sample.h"
#include "runtime/tables/shared_files.h"
#include "runtime/tables/table/table_builder.h"
#include "support/platform/data_file.h"

namespace tare::io {

// One file of a table. All of these outlive what is read.
struct FileToRead {
  const TableSpec& spec;
  const DataFile& file;
  const RowFilter& filter;
  Workers& workers;
  OpenFiles& open_files;
};

struct FileFormat {
  // What `format:` calls it, and how its files' names end.
  std::string_view name;
  // The table is left unfinished, so that the rows of other files can join it.
  std::unique_ptr<TableBuilder> (*read)(const FileToRead& from);
  std::vector<FoundTable> (*sample_file)(const DataFile& source, const FileOptions& options,
                                         size_t most_rows);
  // The changes to the file's bytes. Null for a workbook, all of whose cells are changed at once.
  Splices (*edit)(const FileToEdit& from) = nullptr;
};

// Whether its name ends as that of a table's file does, even one that cannot be read.
bool is_named_as_data(const std::string& path);

// Throws `Error` if the format cannot be read, or an option makes no sense for it.
const FileFormat& format_of(const std::string& path, const FileOptions& options, Span declared);

}  // namespace tare::io
