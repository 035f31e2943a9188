// Handles requests to stop and `std::terminate`, with no lock and no allocation.
#include "tools/command/sudden_end.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <system_error>

#include "support/platform/process.h"
#include "support/platform/streams.h"
#include "support/platform/threads.h"
#include "support/platform/unfinished.h"
#include "tools/command/options/command.h"
#include "tools/command/output/progress.h"
#include "tools/command/output/style.h"

namespace tare::cli {
namespace {

bool may_show_progress = false;
std::atomic_flag is_ending;

// False if another reason to end came first.
bool tidy_and_say(std::string_view message) {
  if (is_ending.test_and_set()) return false;
  if (may_show_progress) write_error_at_once(kEraseLine);
  write_error_at_once(message);
  abandon_unfinished();
  return true;
}

[[noreturn]] void end_on_exception() {
  std::string_view message;
  try {
    if (std::current_exception()) throw;
  } catch (const std::exception& failure) {
    message = lack_of_memory(failure);
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
  end_suddenly(!message.empty() ? message
                                : "error: Tare stopped unexpectedly\n"
                                  "help: this is a bug in Tare, not a mistake in your file\n");
}

}  // namespace

void prepare_for_sudden_end() {
  may_show_progress = style_of(stderr).width != 0;
  std::set_terminate(end_on_exception);
  on_stop_request(
      [](bool is_ctrl_c) { return tidy_and_say(is_ctrl_c ? "stopped by Ctrl-C\n" : ""); });
}

void end_suddenly(std::string_view message) noexcept {
  if (tidy_and_say(message)) std::_Exit(static_cast<int>(ExitStatus::Error));
  wait_for_ever();
}

std::string_view lack_of_memory(const std::exception& failure) noexcept {
  // This is how a thread fails to start when there is no room for its stack.
  const auto* refusal = dynamic_cast<const std::system_error*>(&failure);
  const bool is_lack = refusal != nullptr
                           ? refusal->code() == std::errc::resource_unavailable_try_again ||
                                 refusal->code() == std::errc::not_enough_memory
                           : dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
                                 dynamic_cast<const std::length_error*>(&failure) != nullptr;
  return is_lack ? "error: there is not enough memory to finish\n"
                   "help: look for a very long list or range, or try a smaller table\n"
                 : "";
}

}  // namespace tare::cli
