// The entries that start with a colon, such as `:set`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/command/repl/session.h"

namespace tare::cli {

// With their colons.
std::vector<std::string> prompt_command_names();

// Nothing for `:quit`. Throws `Error`.
std::optional<ExitStatus> run_prompt_command(std::string_view line, Session& session,
                                             Console& console);

}  // namespace tare::cli
