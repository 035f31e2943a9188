// Reads the lines as if the quotes were plain text, and sees whether they then look alike.
#include "runtime/tables/delimited/stray_quotes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/number_text.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

enum class Look : uint8_t { Blank, Number, Words };
using Looks = std::vector<Look>;

Look look_of(std::string_view cell) {
  cell = trim(cell);
  if (cell.size() >= 2 && take(cell, "\"")) cell.remove_suffix(1);
  if (cell.empty() || is_placeholder(cell)) return Look::Blank;
  return parse_number(cell, '.') || parse_number(cell, ',') ? Look::Number : Look::Words;
}

void add_looks(std::string_view line, char separator, Looks& looks) {
  for (size_t begin = 0; begin <= line.size();) {
    const size_t end = std::min(line.find(separator, begin), line.size());
    looks.push_back(look_of(line.substr(begin, end - begin)));
    begin = end + 1;
  }
}

bool has_numbers_alike(const Looks& first, const Looks& later) {
  size_t alike = 0;
  size_t unlike = 0;
  for (size_t at = 0; at < std::min(first.size(), later.size()); ++at) {
    if (first[at] == Look::Blank || later[at] == Look::Blank) continue;
    if (first[at] != later[at]) ++unlike;
    if (first[at] == Look::Number && later[at] == Look::Number) ++alike;
  }
  return alike > 2 * unlike;
}

}  // namespace

bool swallows_rows(std::span<const std::string_view> before, std::string_view quoted,
                   std::string_view after, char separator) {
  if (quoted.find(separator) == std::string_view::npos) return false;
  const std::string text = std::string(quoted).append(after);
  std::string_view rest = text;
  const auto take_line = [&] {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(rest.find_first_not_of("\r\n", line.size()), rest.size()));
    return line;
  };
  Looks first(before.size());
  std::ranges::transform(before, first.begin(), look_of);
  add_looks(take_line(), separator, first);

  // With no numbers to go by, rows are all as wide. They have no space after a comma, as prose has,
  // and no doubled quote, as a cell that was quoted on purpose may.
  bool evenly_wide = !rest.empty() && first.size() > 1 &&
                     quoted.find('"') == std::string_view::npos &&
                     quoted.find(std::string{separator, ' '}) == std::string_view::npos;
  while (!rest.empty()) {
    Looks later;
    add_looks(take_line(), separator, later);
    const bool reaches_quote = later.size() > std::max<size_t>(before.size(), 1);
    if (reaches_quote && has_numbers_alike(first, later)) return true;
    evenly_wide &= later.size() == first.size();
  }
  return evenly_wide;
}

}  // namespace tare::io
