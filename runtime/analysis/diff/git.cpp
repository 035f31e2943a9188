// Starts `git` with an argument vector, and waits for it.
#include "runtime/analysis/diff/git.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <string_view>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/system_error.h"

namespace tare::diff {
namespace {

// A git hook sets these for the top folder, and from any other they would mislead.
std::vector<char*> git_environment() {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!text.starts_with("GIT_DIR=") && !text.starts_with("GIT_WORK_TREE="))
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

Error cannot_start_git(int cause) {
  if (cause != ENOENT)
    return Error(error(fmt::format("cannot run `git`: {}", io::system_cause(cause))));
  return Error(
      error("comparing with a commit needs the `git` program, which was not found")
          .suggest("install git, or compare two files with `tare diff OLD.tare NEW.tare`"));
}

}  // namespace

GitAnswer run_git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                  const std::filesystem::path& output) {
  arguments.insert(arguments.begin(), {"git", "-C", folder.string()});
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  const std::vector<char*> environment = git_environment();

  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) throw cannot_start_git(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, "git", &actions, nullptr, words.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(errors[1]);
  const std::string said = drained(errors[0]);
  close(errors[0]);
  if (failure != 0) throw cannot_start_git(failure);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw cannot_start_git(errno);
  }
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, said.substr(0, said.find('\n'))};
}

}  // namespace tare::diff
