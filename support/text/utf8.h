// Reads and writes UTF-8 text one character at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tare::utf8 {

struct Character {
  int32_t code = -1;  // -1 for a byte that is not UTF-8
  size_t bytes = 1;

  bool valid() const { return code >= 0; }
  // A zero byte is valid, but is a sign of a file that is not text.
  bool is_text() const { return code > 0; }
  int utf16_units() const { return bytes == 4 ? 2 : 1; }
};

// Both need a text that is not empty.
Character first(std::string_view text);
Character last(std::string_view text);

// Whether every character `is_text`.
bool is_text(std::string_view text);
// Whether it is a byte after the first of a character.
inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

std::string encode(int32_t code);

}  // namespace tare::utf8
