// Reads the records of a large JSON file on all cores, without making a tree of all of it.
#pragma once

#include "runtime/tables/formats.h"
#include "runtime/tables/tree/document.h"

namespace tare::io {

inline constexpr size_t kJsonChunkBytes = size_t{256} << 10;

// Null for a small file or another syntax, and where only the whole tree can tell what the table
// is or what is wrong with it. Otherwise it gives just what `read_whole_tree` would.
std::unique_ptr<TableBuilder> read_json_in_chunks(const FileToRead& from, FileBytes& file,
                                                  tree::Syntax syntax,
                                                  size_t chunk_bytes = kJsonChunkBytes);

}  // namespace tare::io
