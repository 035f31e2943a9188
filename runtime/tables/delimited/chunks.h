// Reads the rows under a header on all cores, one chunk of the file to each task.
#pragma once

#include "runtime/tables/delimited/delimited_text.h"
#include "runtime/tables/layout/column_sources.h"
#include "runtime/tables/layout/row_judge.h"
#include "runtime/tables/table/table_builder.h"

namespace tare::io {

// Small enough that a chunk, its cells and its values stay in one core's cache.
inline constexpr size_t kChunkBytes = size_t{128} << 10;

// What is known once the header has been found.
struct Body {
  const FileBytes& file;
  const FileOptions& options;
  char separator;
  TextPosition start;
  size_t header_width;
  size_t margin;
  ColumnSources sources;
  RowJudge judge;
  size_t chunk_bytes;
  // Where the rows of totals start, in order.
  std::vector<uint64_t> totals_offsets;
};

// A row's origin is its first line.
void read_chunks(const Body& body, TableBuilder& table, Workers& workers);

}  // namespace tare::io
