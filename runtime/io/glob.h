// Finds the files that a path with `*`, `?`, `[...]` or `**` stands for.
#pragma once

#include <string>
#include <vector>

#include "grammar/source.h"

namespace tare::io {

// In name order. A part of the path that names a real file or folder is never a pattern, and a
// path with no pattern in it is given back whether or not the file exists.
std::vector<std::string> matching_files(const std::string& path);
// The same, but throws `Error` if there are none, calling the pattern `name`.
std::vector<std::string> require_matching_files(const std::string& path, Span declared,
                                                const std::string& name);

// The column that holds `file_label` of each row's file.
inline constexpr std::string_view kFileColumn = "$file";
// The file's name without its folder and extension.
std::string file_label(const std::string& path);

}  // namespace tare::io
