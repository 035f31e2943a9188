// The `tare` program.
#include <string>
#include <vector>

#include "support/platform/process.h"
#include "support/platform/terminal.h"
#include "tools/command/cli.h"
#include "tools/command/sudden_end.h"

int main(int argc, char** argv) {
  tare::prepare_standard_streams();
  tare::survive_failed_writes();
  tare::cli::prepare_for_sudden_end();
  const std::vector<std::string> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  return tare::cli::run_command_line(words, stdout, stderr);
}
