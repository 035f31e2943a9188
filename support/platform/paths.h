// Paths as Tare holds and shows them on every system: in UTF-8, with `/` between their parts.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>

namespace tare {

// Not `generic_string`, which would make one of the two separators that start a network path.
inline std::string path_text(const std::filesystem::path& path) {
  std::string text = path.string();
  std::ranges::replace(text, static_cast<char>(std::filesystem::path::preferred_separator), '/');
  return text;
}

// Where a link leads. It fails for anything that is no link.
std::filesystem::path link_target(const std::filesystem::path& path, std::error_code& failure);

}  // namespace tare
