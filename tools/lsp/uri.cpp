// A `file:` address is a path in which any byte may be written as `%` and two hex digits.
#include "tools/lsp/uri.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

namespace tare::lsp {

std::optional<std::string> path_of_uri(std::string_view uri) {
  const auto skip = [&](std::string_view start) {
    const bool is_there = uri.starts_with(start);
    if (is_there) uri.remove_prefix(start.size());
    return is_there;
  };
  if (!skip("file:")) return std::nullopt;
  if (skip("//")) skip("localhost");
  if (!uri.starts_with('/')) return std::nullopt;
  std::string path;
  for (size_t at = 0; at < uri.size(); ++at) {
    const char* digits = uri.data() + at + 1;
    unsigned char byte = 0;
    const bool escaped = uri[at] == '%' && at + 2 < uri.size() &&
                         std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += escaped ? static_cast<char>(byte) : uri[at];
    if (escaped) at += 2;
  }
  // On Windows, `/c:/rules.tare` is `c:/rules.tare`.
  if (std::filesystem::path::preferred_separator != '/' && path.find(':') == 2) path.erase(0, 1);
  return path;
}

std::string uri_of_path(std::string_view absolute_path) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri = absolute_path.starts_with('/') ? "file://" : "file:///";
  for (const char c : absolute_path) {
    uri += kPlain.find(c) != std::string_view::npos
               ? std::string(1, c)
               : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

}  // namespace tare::lsp
