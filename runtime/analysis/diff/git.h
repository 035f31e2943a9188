// Runs the `git` program, never through a shell.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tare::diff {

struct GitAnswer {
  bool succeeded = false;
  std::string complaint;  // the first line of its standard error
};

// Runs in `folder` and writes standard output to the file `output`. Throws `Error` if it cannot be
// started.
GitAnswer run_git(const std::filesystem::path& folder, std::vector<std::string> arguments,
                  const std::filesystem::path& output);

}  // namespace tare::diff
