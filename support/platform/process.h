// Runs another program, and takes requests to stop this one.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace tare {

struct ProgramResult {
  std::error_code failure;  // set if it could not be run
  bool succeeded = false;
  std::string errors;  // its standard error
};

// Finds `words[0]` on the path, runs it with no shell and no input, and waits for it. Its standard
// output goes to the file `output`. It does not inherit the variables named in `withheld`.
ProgramResult run_program(std::vector<std::string> words, const std::filesystem::path& output,
                          std::span<const std::string_view> withheld);

// A closed pipe or a limit on a file's size then fails a write, and does not end the process.
void survive_failed_writes();

// On Ctrl-C or another request to stop, `tidy` is called, and may neither lock nor allocate. Unless
// it gives false, the process then ends as that request would have ended it.
void on_stop_request(bool (*tidy)(bool is_ctrl_c));

}  // namespace tare
