// Reads the escapes with which a workbook stores characters that XML cannot hold.
#include "runtime/tables/workbook/rich_text.h"

#include <charconv>
#include <optional>
#include <utility>

#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

constexpr size_t kEscapeSize = 7;
constexpr int kHighSurrogates = 0xD800;
constexpr int kLowSurrogates = 0xDC00;
constexpr int kSurrogateSpan = 0x400;

// The UTF-16 unit that an escape at the start of `text` stands for.
std::optional<int> escaped_unit(std::string_view text) {
  if (text.size() < kEscapeSize || !text.starts_with("_x") || text[kEscapeSize - 1] != '_') {
    return {};
  }
  uint16_t unit = 0;
  const char* end = &text[kEscapeSize - 1];
  if (std::from_chars(&text[2], end, unit, 16).ptr != end) return {};
  return unit;
}

bool is_among(int unit, int surrogates) {
  return unit >= surrogates && unit < surrogates + kSurrogateSpan;
}

}  // namespace

std::string without_escapes(std::string_view text) {
  if (text.find("_x") == std::string_view::npos) return std::string(text);
  std::string plain;
  while (!text.empty()) {
    const std::optional<int> unit = escaped_unit(text);
    if (!unit) plain += text.front();
    text.remove_prefix(unit ? kEscapeSize : 1);
    if (!unit) continue;
    int character = *unit;
    const int next = escaped_unit(text).value_or(0);
    if (is_among(character, kHighSurrogates) && is_among(next, kLowSurrogates)) {
      character = 0x10000 + (character - kHighSurrogates) * kSurrogateSpan + next - kLowSurrogates;
      text.remove_prefix(kEscapeSize);
    }
    plain += utf8::encode(character);
  }
  return plain;
}

std::string RichText::take() { return without_escapes(std::exchange(text_, {})); }

}  // namespace tare::io
