// Finds the files that a path with `*`, `?`, `[...]` or `**` stands for.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics/source.h"

namespace tare::io {

// In name order. A part of the path that names a real file or folder is never a pattern, and a
// path with no pattern in it is given back whether or not the file exists.
std::vector<std::string> matching_files(const std::string& path);
// The same, but throws `Error` if there are none, calling the pattern `name`.
std::vector<std::string> require_matching_files(const std::string& path, Span declared,
                                                const std::string& name);

// Whether a new file at `path` would be among those of `pattern`.
bool would_match(const std::string& pattern, const std::string& path);

// Searches as `matching_files` does, but asks before each look at the disk, and gives the first
// path that it may not look at.
std::optional<std::string> first_barred(const std::string& path,
                                        const std::function<bool(const std::string&)>& may_look_at);

// The column that holds `file_label` of each row's file.
inline constexpr std::string_view kFileColumn = "$file";
// The file's name without its folder and extension.
std::string file_label(const std::string& path);

}  // namespace tare::io
