// Joins what is kept with what is new.
#include "runtime/tables/edit/splice.h"

#include <algorithm>

namespace tare::io {

void sort_splices(Splices& splices) {
  std::ranges::stable_sort(splices, {},
                           [](const Splice& one) { return std::pair(one.begin, one.end); });
}

std::string spliced(std::string_view whole, Splices splices) {
  sort_splices(splices);
  std::string text;
  size_t done = 0;
  for (size_t at = 0; at < splices.size(); ++at) {
    const Splice& splice = splices[at];
    if (splice.begin < done || (at > 0 && splice == splices[at - 1])) continue;
    text.append(whole.substr(done, splice.begin - done)).append(splice.text);
    done = splice.end;
  }
  return text.append(whole.substr(done));
}

std::string_view line_end_of(std::string_view text) {
  const std::string_view rest = text.substr(end_of_line(text, 0));
  if (rest.starts_with("\r\n")) return "\r\n";
  return rest.starts_with('\r') ? "\r" : "\n";
}

size_t end_of_line(std::string_view text, size_t offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

std::string_view start_of_line(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return before.substr(before.find_last_of("\r\n") + 1);
}

std::string with_replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
    result.append(text.substr(0, at)).append(with);
    text.remove_prefix(at + old.size());
  }
  return result.append(text);
}

}  // namespace tare::io
