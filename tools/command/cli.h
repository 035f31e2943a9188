// The `tare` command as a function, so that tests can run it in their own process.
#pragma once

#include <cstdio>
#include <span>
#include <string>

namespace tare::cli {

// `words` leaves out the program's name. Results go to `out` and diagnostics to `err`; a file
// called `-` is the process's own standard input or output. Returns the exit status.
int run_command_line(std::span<const std::string> words, std::FILE* out, std::FILE* err) noexcept;

}  // namespace tare::cli
