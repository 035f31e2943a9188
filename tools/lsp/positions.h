// Places in text as editors count them: lines from 0, and UTF-16 units along a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/diagnostics/source.h"

namespace tare::lsp {

struct Position {
  uint32_t line = 0;
  uint32_t character = 0;

  auto operator<=>(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;
};

// In text with any kind of line end. A place past the end of a line, or of the text, is that end.
size_t offset_at(std::string_view text, Position position);

Position position_at(const Source& source, uint32_t offset);

}  // namespace tare::lsp
