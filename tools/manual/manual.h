// The files that describe the `tare` command to `man` and to shells.
#pragma once

#include <string>
#include <string_view>

namespace tare::manual {

std::string man_page();
std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

// Puts a backslash before each character of `text` that is one of `special`.
inline std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) result += '\\';
    result += character;
  }
  return result;
}

}  // namespace tare::manual
