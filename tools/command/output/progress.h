// The line that tells someone at a terminal how far slow work has come.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tare::cli {

inline constexpr std::string_view kEraseLine = "\r\x1b[K";

class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  // `width` is the terminal's, or 0 where there is none.
  ProgressLine(size_t width, Clock::time_point start) noexcept;

  // What to draw, or nothing while the work is young or the last line is fresh.
  std::optional<std::string> update(std::string_view stage, double fraction, Clock::time_point now);

 private:
  size_t width_;
  Clock::time_point next_;
};

}  // namespace tare::cli
