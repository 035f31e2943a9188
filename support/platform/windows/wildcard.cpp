// Matches as `fnmatch` does, which Windows lacks. Its own patterns know no `[...]`.
#include "support/platform/wildcard.h"

#include <filesystem>
#include <optional>
#include <string_view>

namespace tare::io {
namespace {

// How long the pattern's first item is, if it stands for `letter`.
std::optional<size_t> item_matching(std::u32string_view pattern, char32_t letter) {
  const bool is_negated = pattern.starts_with(U"[!") || pattern.starts_with(U"[^");
  const size_t first = is_negated ? 2 : 1;
  const size_t close =
      pattern.starts_with(U'[') ? pattern.find(U']', first + 1) : std::u32string_view::npos;
  if (close == std::u32string_view::npos)
    return pattern.starts_with(U'?') || pattern.starts_with(letter) ? std::optional<size_t>(1)
                                                                    : std::nullopt;
  bool is_listed = false;
  for (size_t at = first; at < close; ++at) {
    const char32_t low = pattern[at];
    if (at + 2 < close && pattern[at + 1] == U'-') at += 2;
    is_listed = is_listed || (low <= letter && letter <= pattern[at]);
  }
  return is_listed != is_negated ? std::optional(close + 1) : std::nullopt;
}

}  // namespace

bool name_matches(const std::string& pattern, const std::string& name) {
  if (name.starts_with('.') && !pattern.starts_with('.')) return false;
  const std::u32string items = std::filesystem::path(pattern).u32string();
  const std::u32string letters = std::filesystem::path(name).u32string();
  // On a mismatch, the last `*` takes one more letter.
  std::optional<std::pair<size_t, size_t>> after_star;
  size_t item = 0;
  for (size_t letter = 0; letter < letters.size();) {
    if (items[item] == U'*') {
      after_star = {++item, letter};
    } else if (const auto size =
                   item_matching(std::u32string_view(items).substr(item), letters[letter])) {
      item += *size;
      ++letter;
    } else if (after_star) {
      item = after_star->first;
      letter = ++after_star->second;
    } else {
      return false;
    }
  }
  return items.find_first_not_of(U'*', item) == std::u32string::npos;
}

}  // namespace tare::io
