// Tells a cell of several lines from rows that two stray quotes have swallowed.
#pragma once

#include <span>
#include <string_view>

namespace tare::io {

// `before` are the record's earlier cells, `quoted` is the text between the quotes, and `after` is
// the rest of the line on which they close.
bool swallows_rows(std::span<const std::string_view> before, std::string_view quoted,
                   std::string_view after, char separator);

}  // namespace tare::io
