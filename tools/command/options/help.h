// The text of `--help`, made from the commands' descriptions.
#pragma once

#include <span>
#include <string>

#include "tools/command/options/command.h"

namespace tare::cli {

// "-o, --output PATH"
std::string option_term(const Option& option);

std::string overview_help(std::span<const Command* const> commands, Style style);
std::string command_help(const Command& command, Style style);

}  // namespace tare::cli
