// Reads a SYLK file, the format in which Warcraft III keeps its tables.
#pragma once

#include "runtime/tables/formats.h"

namespace tare::io {

// Each throws `Error` if the file is not SYLK, or not whole.
std::unique_ptr<TableBuilder> read_sylk(const FileToRead& from);
std::vector<FoundTable> sample_sylk(const DataFile& source, const FileOptions& options,
                                    size_t most_rows);

Splices edit_sylk(const FileToEdit& from);

}  // namespace tare::io
