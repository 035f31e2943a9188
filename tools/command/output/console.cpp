// Writes to the two streams, and notices when that fails.
#include "tools/command/output/console.h"

#include <fmt/format.h>

#include <cerrno>

#include "support/platform/system_error.h"

namespace tare::cli {
Console::Console(std::FILE* out, std::FILE* err) noexcept
    : out_(out),
      err_(err),
      out_style_(style_of(out)),
      err_style_(style_of(err)),
      progress_(err_style_.width, ProgressLine::Clock::now()) {}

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
  throw Error(
      error(fmt::format("cannot write to standard output: {}", io::system_cause(write_error_))));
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
  const auto line = progress_.update(stage, fraction, ProgressLine::Clock::now());
  if (!line) return;
  note(*line);
  progress_shown_ = true;
}

void Console::hide_progress() noexcept {
  if (!progress_shown_) return;
  progress_shown_ = false;
  std::fwrite(kEraseLine.data(), 1, kEraseLine.size(), err_);
  std::fflush(err_);
}

}  // namespace tare::cli
