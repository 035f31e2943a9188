// How wide text looks in an editor.
#pragma once

#include <cstddef>
#include <string_view>

namespace tare::format {

// Nothing is padded to match text wider than this, so one long line cannot swell all the others.
inline constexpr size_t kWidestAligned = 100;

// In columns. An emoji that is made of several characters counts once.
size_t drawn_width(std::string_view text);

}  // namespace tare::format
