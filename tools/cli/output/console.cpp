// Writes to the two streams, and notices when that fails.
#include "tools/cli/output/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <system_error>

#include "grammar/wording.h"

namespace tare::cli {
namespace {

constexpr auto kProgressDelay = std::chrono::milliseconds(500);
constexpr auto kProgressInterval = std::chrono::milliseconds(100);
constexpr size_t kBarWidth = 20;
constexpr const char* kEraseLine = "\r\x1b[K";

std::string cause_of(int error_number) {
  if (error_number == EPIPE) return "the program that was reading it has stopped";
  if (error_number == ENOSPC) return "the disk is full";
  std::string cause = std::generic_category().message(error_number);
  cause.front() = static_cast<char>(std::tolower(static_cast<unsigned char>(cause.front())));
  return cause;
}

}  // namespace

Console::Console(std::FILE* out, std::FILE* err) noexcept
    : out_(out),
      err_(err),
      out_style_(style_of(out)),
      err_style_(style_of(err)),
      next_progress_(Clock::now() + kProgressDelay) {}

void Console::print(std::string_view text) {
  hide_progress();
  if (std::fwrite(text.data(), 1, text.size(), out_) != text.size()) write_error_ = errno;
  throw_if_failed();
}

void Console::flush() {
  hide_progress();
  if (std::fflush(out_) != 0) write_error_ = errno;
  throw_if_failed();
}

void Console::throw_if_failed() const {
  if (write_error_ == 0) return;
  throw Error(error(fmt::format("cannot write to standard output: {}", cause_of(write_error_))));
}

void Console::note(std::string_view text) noexcept {
  hide_progress();
  // Results come first where both streams lead to one place.
  if (std::fflush(out_) != 0) write_error_ = errno;
  std::fwrite(text.data(), 1, text.size(), err_);
  std::fflush(err_);
}

void Console::report(const Diagnostics& diagnostics) {
  if (!diagnostics.empty()) note(render(diagnostics, err_style_.color));
}

void Console::show_progress(std::string_view stage, double fraction) {
  if (err_style_.width == 0 || Clock::now() < next_progress_) return;
  next_progress_ = Clock::now() + kProgressInterval;
  const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
  std::string line =
      fmt::format("[{:{}}] {:3.0f}%", std::string(static_cast<size_t>(done * kBarWidth), '#'),
                  kBarWidth, done * 100);
  // A line that wraps could not be erased.
  const std::string named = fmt::format("{} {}", line, printable(stage));
  if (display_width(named) < err_style_.width) line = named;
  note(line);
  progress_shown_ = true;
}

void Console::hide_progress() noexcept {
  if (!progress_shown_) return;
  progress_shown_ = false;
  std::fputs(kEraseLine, err_);
  std::fflush(err_);
}

}  // namespace tare::cli
