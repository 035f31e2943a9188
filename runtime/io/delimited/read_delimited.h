// Reads a declared table from CSV, TSV or other delimited text.
#pragma once

#include "runtime/io/delimited/chunks.h"
#include "runtime/io/read_table.h"

namespace tare::io {

struct DelimitedFile {
  std::string path;
  // Taken where the file shows no separator.
  char usual_separator = ',';
  // The result does not depend on it.
  size_t chunk_bytes = kChunkBytes;
};

TableData read_delimited(const TableSpec& spec, const DelimitedFile& from, const RowFilter& filter,
                         Workers& workers);

}  // namespace tare::io
