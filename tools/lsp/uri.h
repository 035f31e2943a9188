// Turns the addresses that editors give to files into paths, and back.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tare::lsp {

// Nothing for what is not a file on this computer, such as "untitled:Untitled-1".
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view absolute_path);

}  // namespace tare::lsp
