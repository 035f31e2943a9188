// Reads and samples the tables of JSON and JSON Lines files.
#pragma once

#include "runtime/tables/formats.h"

namespace tare::io {

std::unique_ptr<TableBuilder> read_json(const FileToRead& from);
std::unique_ptr<TableBuilder> read_json_lines(const FileToRead& from);

// A list of plain values is one cell, written as `["a", "b"]`.
std::vector<FoundTable> sample_json(const std::string& path, const FileOptions& options,
                                    size_t most_rows);
std::vector<FoundTable> sample_json_lines(const std::string& path, const FileOptions& options,
                                          size_t most_rows);

}  // namespace tare::io
