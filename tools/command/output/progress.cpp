// Decides when the progress line is drawn and what it says.
#include "tools/command/output/progress.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/wording.h"

namespace tare::cli {
namespace {

constexpr auto kDelay = std::chrono::seconds(1);
constexpr auto kInterval = std::chrono::milliseconds(100);
constexpr size_t kBarWidth = 20;

}  // namespace

ProgressLine::ProgressLine(size_t width, Clock::time_point start) noexcept
    : width_(width), next_(start + kDelay) {}

std::optional<std::string> ProgressLine::update(std::string_view stage, double fraction,
                                                Clock::time_point now) {
  if (width_ == 0 || now < next_) return std::nullopt;
  next_ = now + kInterval;
  const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string percent = fmt::format("{:3.0f}%", done * 100);
  const std::string bar = fmt::format(
      "[{:{}}] {}", std::string(static_cast<size_t>(done * kBarWidth), '#'), kBarWidth, percent);
  // A line that wraps could not be erased.
  for (const std::string& line : {fmt::format("{} {}", bar, printable(stage)), bar, percent}) {
    if (display_width(line) < width_) return line;
  }
  return std::nullopt;
}

}  // namespace tare::cli
