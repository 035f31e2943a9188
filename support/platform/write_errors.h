// What `OutputFile` says, in the same words on every system.
#pragma once

#include <string>

#include "support/diagnostics/diagnostic.h"

namespace tare {

// How a sentence refers to it, after "cannot write".
std::string output_title(const std::string& path);
// `code` is an `errno`.
Error cannot_write(const std::string& title, int code);
Error would_replace(const std::string& title, const std::string& input);
// For standard error, if the process ends before the file is whole.
std::string unwritten_note(const std::string& title, bool existed);

}  // namespace tare
