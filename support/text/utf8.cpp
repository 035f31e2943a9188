// Leaves the rules of UTF-8 to utf8proc.
#include "support/text/utf8.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace tare::utf8 {
namespace {

constexpr size_t kLongestCharacter = 4;

}  // namespace

Character first(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1};
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) return {};
  return {code, static_cast<size_t>(length)};
}

Character last(std::string_view text) {
  for (size_t bytes = 1; bytes <= std::min(text.size(), kLongestCharacter); ++bytes) {
    const Character character = first(text.substr(text.size() - bytes));
    if (character.valid() && character.bytes == bytes) return character;
  }
  return {};
}

bool is_text(std::string_view text) {
  const auto is_ascii = [](char byte) { return static_cast<signed char>(byte) > 0; };
  text.remove_prefix(std::ranges::find_if_not(text, is_ascii) - text.begin());
  while (!text.empty()) {
    const Character character = first(text);
    if (!character.is_text()) return false;
    text.remove_prefix(character.bytes);
  }
  return true;
}

std::string encode(int32_t code) {
  std::array<utf8proc_uint8_t, kLongestCharacter> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data())};
}

}  // namespace tare::utf8
