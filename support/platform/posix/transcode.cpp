// Converts with iconv.
#include "support/platform/transcode.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>

namespace tare::io {
namespace {

constexpr size_t kConvertedBytes = size_t{1} << 16;

}  // namespace

std::optional<std::string> transcode_to_utf8(std::string_view bytes, const std::string& name) {
  // To iconv, no name means the locale's encoding, and `//IGNORE` would drop bytes in silence.
  if (name.empty() || name.find_first_of("/,") != std::string::npos) return {};
  iconv_t opened = iconv_open("UTF-8", name.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) return {};
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);

  const size_t unit = name.starts_with("UTF-16") ? 2 : 1;
  std::string converted;
  std::string piece(std::min(kConvertedBytes, 4 * bytes.size() + 8), '\0');
  char* in = const_cast<char*>(bytes.data());
  size_t unread = bytes.size();
  for (bool flushed = false; !flushed;) {
    char* out = piece.data();
    size_t room = piece.size();
    // Some converters hold a letter back, in case an accent follows it.
    flushed = unread == 0;
    const bool stuck =
        iconv(opened, flushed ? nullptr : &in, &unread, &out, &room) == SIZE_MAX && errno != E2BIG;
    converted.append(piece.data(), out);
    if (!stuck) continue;
    converted += '\xff';
    in += std::min(unit, unread);
    unread -= std::min(unit, unread);
  }
  return converted;
}

}  // namespace tare::io
