// Measures text by the signs that a reader sees, each of which may be several characters.
#include "tools/format/width.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "grammar/utf8.h"
#include "grammar/wording.h"

namespace tare::format {

size_t drawn_width(std::string_view text) {
  constexpr int32_t kDrawAsEmoji = 0xFE0F;
  size_t finished = 0;
  size_t sign = 0;
  int32_t previous = '\n';
  utf8proc_int32_t state = 0;
  while (!text.empty()) {
    const utf8::Character c = utf8::first(text);
    const int32_t code = c.valid() ? c.code : '?';
    if (utf8proc_grapheme_break_stateful(std::exchange(previous, code), code, &state)) {
      finished += std::exchange(sign, 0);
    }
    const bool flag =
        utf8proc_get_property(code)->boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
    const bool emoji = flag || code == kDrawAsEmoji;
    sign = std::max(sign, emoji ? 2 : display_width(text.substr(0, c.bytes)));
    text.remove_prefix(c.bytes);
  }
  return finished + sign;
}

}  // namespace tare::format
