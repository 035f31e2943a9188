// Finds and words the mistakes that can be made on a command line.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/diagnostics/diagnostic.h"
#include "tools/command/options/command.h"

namespace tare::cli {

// Its own, then the common ones.
std::vector<const Option*> options_of(const Command& command);
// By its long or short name; null if there is none.
const Option* find_option(const Command& command, std::string_view name);

Error unknown_option(const Command& command, std::string_view word,
                     std::span<const Command* const> every_command);
Error missing_value(const Option& option);
Error unwanted_value(const Option& option);
Error missing_word(const Command& command, std::string_view what);

// Both throw `Error`.
void check_value(const Command& command, const Option& option, const std::string& value);
void check_word_count(const Command& command, const Arguments& arguments);

}  // namespace tare::cli
