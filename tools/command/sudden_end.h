// Ends the process from any thread, with a message and with no temporary file left behind.
#pragma once

#include <exception>
#include <string_view>

namespace tare::cli {

// Makes Ctrl-C, other requests to stop, and an exception that nothing can catch end that way.
void prepare_for_sudden_end();

// With the exit status of an error. Needs no memory.
[[noreturn]] void end_suddenly(std::string_view message) noexcept;

// What to say if `failure` comes of a lack of memory, and otherwise nothing. Needs no memory.
std::string_view lack_of_memory(const std::exception& failure) noexcept;

}  // namespace tare::cli
