// Spawns programs and handles signals.
#include "support/platform/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace tare {
namespace {

constexpr int kStatusOfSignal = 128;

bool (*tidy_before_stopping)(bool is_ctrl_c) = nullptr;

std::vector<char*> environment_without(std::span<const std::string_view> withheld) {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::find(withheld, text.substr(0, text.find('='))) == withheld.end())
      kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

std::string drained(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
  }
}

ProgramResult not_run(int code) {
  return {.failure = std::error_code(code, std::generic_category())};
}

// Dying of the signal itself tells a calling script to stop too.
void end_on_signal(int number) {
  // Should standard error be stuck, asking again ends the process.
  std::signal(number, SIG_DFL);
  if (!tidy_before_stopping(number == SIGINT)) return;
  std::raise(number);
  // The first process of a container does not die of a signal.
  _exit(kStatusOfSignal + number);
}

}  // namespace

ProgramResult run_program(std::vector<std::string> words, const std::filesystem::path& output,
                          std::span<const std::string_view> withheld) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::vector<char*> environment = environment_without(withheld);

  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) return not_run(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(),
                                   environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(errors[1]);
  const std::string said = drained(errors[0]);
  close(errors[0]);
  if (failure != 0) return not_run(failure);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return not_run(errno);
  }
  return {.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0, .errors = said};
}

void survive_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void on_stop_request(bool (*tidy)(bool is_ctrl_c)) {
  tidy_before_stopping = tidy;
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

}  // namespace tare
