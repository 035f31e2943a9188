// Run by the build to write the man page and the completions.
#include <array>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "tools/manual/manual.h"

int main(int argc, char** argv) {
  using namespace tare::manual;
  constexpr std::array kWriters = {man_page, bash_completion, zsh_completion, fish_completion};
  if (static_cast<size_t>(argc) != kWriters.size() + 1) {
    std::fputs("usage: tare_manual MAN_PAGE BASH_FILE ZSH_FILE FISH_FILE\n", stderr);
    return 2;
  }
  for (const auto write : kWriters) {
    const std::filesystem::path path = *++argv;
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    if (!(std::ofstream(path) << write() << std::flush)) {
      std::perror(path.c_str());
      return 1;
    }
  }
}
