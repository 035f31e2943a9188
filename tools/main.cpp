// The `tare` program.
#include <csignal>
#include <string>
#include <vector>

#include "tools/command/cli.h"
#include "tools/command/sudden_end.h"

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails a write, which is reported like any other error.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  tare::cli::prepare_for_sudden_end();
  const std::vector<std::string> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  return tare::cli::run_command_line(words, stdout, stderr);
}
