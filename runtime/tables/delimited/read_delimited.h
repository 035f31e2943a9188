// Reads a declared table from CSV, TSV or other delimited text.
#pragma once

#include "runtime/tables/delimited/chunks.h"
#include "runtime/tables/formats.h"

namespace tare::io {

struct DelimitedFile {
  DataFile file;
  // Taken where the file shows no separator.
  char usual_separator = ',';
  // The result does not depend on it.
  size_t chunk_bytes = kChunkBytes;
};

std::unique_ptr<TableBuilder> read_delimited(const TableSpec& spec, const DelimitedFile& from,
                                             const RowFilter& filter, Workers& workers);
std::vector<FoundTable> sample_delimited(const DelimitedFile& from, const FileOptions& options,
                                         size_t most_rows);

Splices edit_delimited(const FileToEdit& from, char usual_separator);

// The functions of a `FileFormat`.
template <char kUsualSeparator>
std::unique_ptr<TableBuilder> read_separated(const FileToRead& from) {
  return read_delimited(from.spec, {from.file, kUsualSeparator}, from.filter, from.workers);
}
template <char kUsualSeparator>
std::vector<FoundTable> sample_separated(const DataFile& source, const FileOptions& options,
                                         size_t most_rows) {
  return sample_delimited({source, kUsualSeparator}, options, most_rows);
}

template <char kUsualSeparator>
Splices edit_separated(const FileToEdit& from) {
  return edit_delimited(from, kUsualSeparator);
}

}  // namespace tare::io
