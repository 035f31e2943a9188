// Reads UTF-8 text one character at a time.
#include "support/text/utf8.h"

#include <utf8proc.h>

namespace tare::utf8 {

Character first(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1};
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(bytes, static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length <= 0) return {};
  return {code, static_cast<size_t>(length)};
}

}  // namespace tare::utf8
