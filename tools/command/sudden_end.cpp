// Handles signals and `std::terminate`, with only what a signal handler may call.
#include "tools/command/sudden_end.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <new>
#include <system_error>

#include "support/platform/unfinished.h"
#include "tools/command/options/command.h"
#include "tools/command/output/progress.h"
#include "tools/command/output/style.h"

namespace tare::cli {
namespace {

constexpr int kStatusOfSignal = 128;

bool may_show_progress = false;
std::atomic_flag is_ending;

void write_error(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

// False if another reason to end came first.
bool tidy_and_say(std::string_view message) {
  if (is_ending.test_and_set()) return false;
  if (may_show_progress) write_error(kEraseLine);
  write_error(message);
  abandon_unfinished();
  return true;
}

// Dying of the signal itself tells a calling script to stop too.
void end_on_signal(int number) {
  // Should standard error be stuck, asking again ends the process.
  std::signal(number, SIG_DFL);
  if (!tidy_and_say(number == SIGINT ? "stopped by Ctrl-C\n" : "")) return;
  std::raise(number);
  // The first process of a container does not die of a signal.
  _exit(kStatusOfSignal + number);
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
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    // A job started in the background ignores Ctrl-C, and must go on doing so.
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = end_on_signal;
    action.sa_flags = SA_NODEFER | SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

void end_suddenly(std::string_view message) noexcept {
  if (tidy_and_say(message)) _exit(static_cast<int>(ExitStatus::Error));
  while (true) pause();
}

std::string_view lack_of_memory(const std::exception& failure) noexcept {
  // This is how a thread fails to start when there is no room for its stack.
  const auto* refusal = dynamic_cast<const std::system_error*>(&failure);
  const bool is_lack = refusal != nullptr
                           ? refusal->code() == std::errc::resource_unavailable_try_again ||
                                 refusal->code() == std::errc::not_enough_memory
                           : dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  return is_lack ? "error: there is not enough memory to finish\n"
                   "help: look for a very long list or range, or try a smaller table\n"
                 : "";
}

}  // namespace tare::cli
