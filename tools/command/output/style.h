// How text may be dressed for the place where it is going.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace tare::cli {

enum class Tone : uint8_t { Strong, Faint, Good, Bad, Caution };

// By default, plain text for a file or a pipe.
struct Style {
  bool color = false;
  size_t width = 0;  // of the terminal; 0 where there is none

  std::string paint(Tone tone, std::string_view text) const;
};

Style style_of(std::FILE* stream);

}  // namespace tare::cli
