// Starts `git` with an argument vector, and waits for it.
#include "runtime/analysis/diff/git.h"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <utility>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/process.h"
#include "support/platform/system_error.h"

namespace tare::diff {
namespace {

// A git hook sets these for the top folder, and from any other they would mislead.
constexpr std::array<std::string_view, 2> kHookVariables = {"GIT_DIR", "GIT_WORK_TREE"};

Error cannot_start_git(std::error_code cause) {
  if (cause != std::errc::no_such_file_or_directory)
    return Error(error(fmt::format("cannot run `git`: {}", io::system_cause(cause.value()))));
  return Error(
      error("comparing with a commit needs the `git` program, which was not found")
          .suggest("install git, or compare two files with `tare diff OLD.tare NEW.tare`"));
}

}  // namespace

GitAnswer run_git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                  const std::filesystem::path& output) {
  arguments.insert(arguments.begin(), {"git", "-C", folder.string()});
  const ProgramResult result = run_program(std::move(arguments), output, kHookVariables);
  if (result.failure) throw cannot_start_git(result.failure);
  return {result.succeeded, result.errors.substr(0, result.errors.find('\n'))};
}

}  // namespace tare::diff
