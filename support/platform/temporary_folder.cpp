// Makes the folder under `TMPDIR`, and removes it.
#include "support/platform/temporary_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>

#include "support/diagnostics/diagnostic.h"
#include "support/platform/files.h"
#include "support/platform/paths.h"
#include "support/platform/system_error.h"

namespace tare::io {
namespace {

[[noreturn]] void fail(std::string_view purpose, int code) {
  throw Error(
      error(fmt::format("cannot make a temporary folder for {}: {}", purpose, system_cause(code)))
          .suggest("set `TMPDIR` to a folder that you can write to"));
}

// Not `mkdtemp`, since the name must be listed as unfinished before the folder is there.
std::filesystem::path unguessable_path(std::string_view purpose) {
  std::error_code problem;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(problem);
  if (problem) fail(purpose, problem.value());
  std::random_device random;
  return std::filesystem::absolute(parent / fmt::format("tare-{:08x}{:08x}", random(), random()));
}

}  // namespace

TemporaryFolder::TemporaryFolder(std::string_view purpose)
    : path_(unguessable_path(purpose)), unfinished_({.leftover = path_text(path_)}) {
  if (const std::error_code problem = make_private_folder(path_text(path_)))
    fail(purpose, problem.value());
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace tare::io
