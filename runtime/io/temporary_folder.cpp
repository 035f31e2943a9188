// Makes the folder under `TMPDIR`, and removes it.
#include "runtime/io/temporary_folder.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "grammar/diagnostic.h"
#include "runtime/io/system_error.h"

namespace tare::io {
namespace {

std::string make_private_folder(std::string_view purpose) {
  std::error_code problem;
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path(problem) / "tare-XXXXXX");
  if (!problem && mkdtemp(name.data()) != nullptr) return name;
  throw Error(error(fmt::format("cannot make a temporary folder for {}: {}", purpose,
                                system_cause(problem ? problem.value() : errno)))
                  .suggest("set `TMPDIR` to a folder that you can write to"));
}

}  // namespace

TemporaryFolder::TemporaryFolder(std::string_view purpose)
    : path_(make_private_folder(purpose)), unfinished_({.leftover = path_}) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace tare::io
