// Changes to some stretches of a text, which leave every other byte as it is.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace tare::io {

// Puts `text` in place of the bytes [begin, end).
struct Splice {
  size_t begin = 0;
  size_t end = 0;
  std::string text;

  bool operator==(const Splice&) const = default;
};
using Splices = std::vector<Splice>;

// `part` is a stretch of `whole`.
inline Splice replacing(std::string_view whole, std::string_view part, std::string text) {
  const auto begin = static_cast<size_t>(part.data() - whole.data());
  return {begin, begin + part.size(), std::move(text)};
}

// By position. Those that add at the same place keep their order.
void sort_splices(Splices& splices);

// A splice that is given twice counts once, and of two that overlap only the first does: what is
// read back shows whether that matters.
std::string spliced(std::string_view whole, Splices splices);

// The line end that the text uses first.
std::string_view line_end_of(std::string_view text);
// Where the line that has this offset ends, before its line end.
size_t end_of_line(std::string_view text, size_t offset);
// What that line has before the offset.
std::string_view start_of_line(std::string_view text, size_t offset);

std::string with_replaced(std::string_view text, std::string_view old, std::string_view with);

}  // namespace tare::io
