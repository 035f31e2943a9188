// A file that is built into the program.
#pragma once

#include <span>
#include <string_view>

namespace tare {

struct EmbeddedFile {
  std::string_view path;  // within its folder of the source tree
  std::string_view text;
};

}  // namespace tare
