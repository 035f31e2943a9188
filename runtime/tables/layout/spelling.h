// Tells a name that is spelt another way from the name of something else.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tare::io {

// Without letter case, spaces, `_` and `-`.
std::string loose_name(std::string_view name);
std::vector<std::string> loose_names(const std::vector<std::string>& names);

// The first of the names that is `wanted` but for one slip, or for a remark such as `(%)`. It is
// stricter than a suggestion, since `height` and `weight`, or `dmg1` and `dmg2`, are two things.
std::optional<std::string> misspelling_of(std::string_view wanted,
                                          std::span<const std::string> unread_names);

}  // namespace tare::io
