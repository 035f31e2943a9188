// Reads a command line against one command's description.
#pragma once

#include <span>
#include <string>

#include "tools/command/options/command.h"

namespace tare::cli {

// `words` follow the command's name. Throws `Error` for a mistake in them; `every_command` lets the
// message say where a stray option belongs.
Arguments parse_arguments(const Command& command, std::span<const std::string> words,
                          std::span<const Command* const> every_command);

}  // namespace tare::cli
