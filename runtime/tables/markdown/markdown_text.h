// Keeps a designer's text from being read as Markdown.
#pragma once

#include <string>
#include <string_view>

namespace tare::io {

// On one line, for a table's cell or the middle of a sentence.
std::string markdown_text(std::string_view text);

}  // namespace tare::io
