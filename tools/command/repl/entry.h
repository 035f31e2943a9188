// Tells what kind of thing was typed at the prompt, and whether more of it is to come.
#pragma once

#include <cstdint>
#include <string_view>

namespace tare::cli {

enum class EntryKind : uint8_t { Nothing, Command, Formula, Declarations };
enum class Unfinished : uint8_t { No, AfterOperator, InBrackets };

struct EntryShape {
  EntryKind kind = EntryKind::Nothing;
  Unfinished unfinished = Unfinished::No;
};

EntryShape shape_of_entry(std::string_view text);

// Without the white space at either end.
std::string_view trimmed_entry(std::string_view text);

}  // namespace tare::cli
