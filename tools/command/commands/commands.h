// The list of commands. To add one, describe it in a file of its own and name it in commands.cpp.
#pragma once

#include <span>
#include <string_view>

#include "tools/command/options/command.h"

namespace tare::cli {

// In the order that the help lists them.
std::span<const Command* const> commands();

// Null if there is none.
const Command* find_command(std::string_view name);

}  // namespace tare::cli
