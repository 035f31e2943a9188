// Asks the terminal what it can do, and colours text.
#include "tools/command/output/style.h"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "support/platform/terminal.h"

namespace tare::cli {
namespace {

constexpr size_t kUsualWidth = 80;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string Style::paint(Tone tone, std::string_view text) const {
  constexpr std::array kCodes = {"1", "2", "32", "1;31", "1;33"};
  if (!color || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(tone)], text);
}

Style style_of(std::FILE* stream) {
  if (!is_terminal(stream) || variable("TERM") == "dumb") return {};
  return {.color = variable("NO_COLOR").empty(),
          .width = terminal_width(stream).value_or(kUsualWidth)};
}

}  // namespace tare::cli
