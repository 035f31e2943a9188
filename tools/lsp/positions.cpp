// A character of four bytes takes two UTF-16 units, and every other takes one.
#include "tools/lsp/positions.h"

#include <algorithm>

#include "support/text/utf8.h"

namespace tare::lsp {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

size_t offset_at(std::string_view text, Position position) {
  size_t at = 0;
  for (uint32_t line = 0; line < position.line; ++line) {
    at = std::find_if(text.begin() + at, text.end(), ends_line) - text.begin();
    if (at == text.size()) return at;
    at += text.substr(at, 2) == "\r\n" ? 2 : 1;
  }
  for (uint32_t units = 0; at < text.size() && !ends_line(text[at]);) {
    const utf8::Character next = utf8::first(text.substr(at));
    units += next.utf16_units();
    if (units > position.character) break;
    at += next.bytes;
  }
  return at;
}

Position position_at(const Source& source, uint32_t offset) {
  const LineColumn place = source.locate(offset);
  return {static_cast<uint32_t>(place.line - 1), static_cast<uint32_t>(place.utf16_column - 1)};
}

}  // namespace tare::lsp
