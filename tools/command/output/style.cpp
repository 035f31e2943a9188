// Asks the terminal what it can do, and colours text.
#include "tools/command/output/style.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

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
  const int descriptor = fileno(stream);
  if (isatty(descriptor) == 0 || variable("TERM") == "dumb") return {};
  winsize size{};
  const bool known = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return {.color = variable("NO_COLOR").empty(), .width = known ? size.ws_col : kUsualWidth};
}

}  // namespace tare::cli
