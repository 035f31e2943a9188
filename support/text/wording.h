// Small pieces of wording that messages share.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tare {

// The candidate that `typed` is most likely a slip for, if any is close enough to suggest.
std::optional<std::string> nearest_name(std::string_view typed,
                                        std::span<const std::string> candidates);

// "`a`, `b` and `c`". Past `most` names it ends in "and 7 more".
std::string list_names(std::span<const std::string> names, std::string_view conjunction = "and",
                       size_t most = 12);

// "did you mean `armor`?", or failing that "`what` are `a` and `b`".
std::string name_help(std::string_view typed, std::span<const std::string> names,
                      std::string_view what);

// "1 row", "1,200 rows"
std::string counted(int64_t count, std::string_view noun);

// "1,200"
std::string with_commas(int64_t count);

// How many terminal columns UTF-8 text takes.
size_t display_width(std::string_view text);

// The text with control characters spelled out ("\n", "\x1b"), so that it is safe on a terminal.
std::string printable(std::string_view text);

}  // namespace tare
