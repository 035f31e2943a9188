// Converts text from the encodings that the system knows.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tare::io {

// `name` is such as "CP1252" or "UTF-16LE"; nothing if it is unknown. What is no letter in that
// encoding becomes the byte 0xFF, which is none in UTF-8.
std::optional<std::string> transcode_to_utf8(std::string_view bytes, const std::string& name);

}  // namespace tare::io
