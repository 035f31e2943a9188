// Compares two names by what is left once their common start and end are taken off.
#include "runtime/tables/layout/spelling.h"

#include <algorithm>
#include <vector>

#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

using Letters = std::vector<std::string_view>;

// In shorter names, one letter more or less makes another word; a changed letter does so longer.
constexpr size_t kLettersForAddition = 4;
constexpr size_t kLettersForChange = 5;

Letters characters_of(std::string_view text) {
  Letters letters;
  while (!text.empty()) {
    letters.push_back(text.substr(0, utf8::first(text).bytes));
    text.remove_prefix(letters.back().size());
  }
  return letters;
}

// As `pos_x` and `damage B` do.
bool ends_in_index(std::string_view name) {
  return name.size() > 2 && (name[name.size() - 2] == '_' || name[name.size() - 2] == ' ');
}

bool is_one_slip(const Letters& wanted, const Letters& found, bool indexed) {
  const size_t longer = std::max(wanted.size(), found.size());
  const size_t start = std::ranges::mismatch(wanted, found).in1 - wanted.begin();
  std::span one = std::span(wanted).subspan(start);
  std::span other = std::span(found).subspan(start);
  if (start == 0 || longer < kLettersForAddition || (indexed && start + 1 == longer)) return false;
  while (!one.empty() && !other.empty() && one.back() == other.back()) {
    one = one.first(one.size() - 1);
    other = other.first(other.size() - 1);
  }
  const auto is_number = [](std::string_view letter) { return is_digit(letter.front()); };
  if (std::ranges::any_of(one, is_number) || std::ranges::any_of(other, is_number)) return false;
  if (one.size() + other.size() == 1) return true;
  if (one.size() == 1 && other.size() == 1) return longer >= kLettersForChange;
  return one.size() == 2 && other.size() == 2 && one[0] == other[1] && one[1] == other[0];
}

// "Armor" from "Armor (%)" and "Armor*".
std::string_view without_remark(std::string_view name) {
  name = name.substr(0, name.find_first_of("(["));
  return name.substr(0, name.find_last_not_of(" *:.?!%") + 1);
}

}  // namespace

std::string loose_name(std::string_view name) {
  const std::string folded = fold_case(name);
  std::string loose;
  for (std::string_view rest = folded; !rest.empty();) {
    const std::string_view letter = rest.substr(0, utf8::first(rest).bytes);
    if (letter != "_" && letter != "-" && !trim(letter).empty()) loose += letter;
    rest.remove_prefix(letter.size());
  }
  // A name of nothing else must not match every blank.
  return loose.empty() ? folded : loose;
}

std::vector<std::string> loose_names(const std::vector<std::string>& names) {
  std::vector<std::string> loose(names.size());
  std::ranges::transform(names, loose.begin(), loose_name);
  return loose;
}

std::optional<std::string> misspelling_of(std::string_view wanted,
                                          std::span<const std::string> unread_names) {
  const std::string loose = loose_name(wanted);
  const Letters letters = characters_of(loose);
  for (const std::string& name : unread_names) {
    const std::string_view bare = without_remark(name);
    const std::string found = loose_name(bare);
    if (found == loose ||
        is_one_slip(letters, characters_of(found), ends_in_index(wanted) || ends_in_index(bare))) {
      return name;
    }
  }
  return {};
}

}  // namespace tare::io
