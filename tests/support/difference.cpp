// Prints the lines between the common start and the common end of two texts.
#include "tests/support/difference.h"

#include <fmt/format.h>

#include <algorithm>

#include "tests/support/files.h"

namespace tare::test {

std::string difference(std::string_view expected, std::string_view actual) {
  if (expected == actual) return {};
  std::vector<std::string> old_lines = lines_of(expected);
  std::vector<std::string> new_lines = lines_of(actual);
  while (!old_lines.empty() && !new_lines.empty() && old_lines.back() == new_lines.back()) {
    old_lines.pop_back();
    new_lines.pop_back();
  }
  const auto [old_line, new_line] = std::ranges::mismatch(old_lines, new_lines);
  std::string text = fmt::format("from line {}:\n", old_line - old_lines.begin() + 1);
  for (auto line = old_line; line != old_lines.end(); ++line) text += fmt::format("- {}\n", *line);
  for (auto line = new_line; line != new_lines.end(); ++line) text += fmt::format("+ {}\n", *line);
  return text;
}

}  // namespace tare::test
