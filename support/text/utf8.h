// Reads UTF-8 text one character at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tare::utf8 {

struct Character {
  int32_t code = -1;  // -1 for a byte that is not UTF-8
  size_t bytes = 1;

  bool valid() const { return code >= 0; }
  int utf16_units() const { return bytes == 4 ? 2 : 1; }
};

// The first character of text that is not empty.
Character first(std::string_view text);

}  // namespace tare::utf8
