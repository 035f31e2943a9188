// Splits text into words and joins them as a name.
#include "runtime/analysis/init/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "grammar/parse.h"
#include "grammar/parser/characters.h"
#include "support/text/unicode.h"
#include "support/text/utf8.h"

namespace tare::init {
namespace {

// A header that is a whole sentence is cut to its first words.
constexpr size_t kLongName = 40;

struct Letter {
  std::string_view text;
  bool in_word = false;
  bool upper = false;
  bool lower = false;
};

std::vector<Letter> letters_of(std::string_view text) {
  std::vector<Letter> letters;
  while (!text.empty()) {
    const utf8::Character character = utf8::first(text);
    const std::string_view one = text.substr(0, character.bytes);
    letters.push_back({one, character.valid() && one != "_" && parser::is_name_part(character),
                       routines::lower_case(one) != one, routines::upper_case(one) != one});
    text.remove_prefix(character.bytes);
  }
  return letters;
}

// At the `C` of "goldCost" and the `R` of "HPRegen", but nowhere in "AoE" or "IDs".
bool starts_hump(const std::vector<Letter>& letters, size_t at) {
  if (at == 0 || !letters[at].upper) return false;
  const auto lower_at = [&](size_t index) {
    return index < letters.size() && letters[index].lower;
  };
  if (!letters[at - 1].lower) return lower_at(at + 1) && lower_at(at + 2);
  const bool ends_word = at + 1 == letters.size() || !letters[at + 1].in_word;
  return !(ends_word && at >= 2 && letters[at - 2].upper);
}

}  // namespace

std::string snake_case(std::string_view text) {
  if (text == "#" || text == "\u2116") return "no";
  const std::vector<Letter> letters = letters_of(text);
  std::string name;
  size_t length = 0;
  for (size_t at = 0; at < letters.size(); ++at) {
    if (!letters[at].in_word) continue;
    if (!name.empty() && (!letters[at - 1].in_word || starts_hump(letters, at))) {
      if (length >= kLongName) break;
      name += '_';
    }
    name += routines::lower_case(letters[at].text);
    ++length;
  }
  return name;
}

bool is_valid_name(std::string_view name) {
  if (name.empty() || is_reserved_word(name) || !parser::is_letter(utf8::first(name))) return false;
  return std::ranges::all_of(letters_of(name),
                             [](const Letter& one) { return one.in_word || one.text == "_"; });
}

bool has_word(std::string_view name, std::string_view word) {
  return fmt::format("_{}_", name).find(fmt::format("_{}_", word)) != std::string::npos;
}

bool names_an_id(std::string_view name) {
  return has_word(name, "id") || name == "key" || name == "index" || name == "no";
}

std::string claim_name(std::string_view text, std::string_view noun, std::set<std::string>& taken) {
  std::string stem = snake_case(text);
  if (stem.empty()) {
    stem = noun;
  } else if (is_reserved_word(stem)) {
    stem = fmt::format("{}_{}", stem, noun);
  } else if (!is_valid_name(stem)) {
    stem = fmt::format("{}_{}", noun, stem);
  }
  std::string name = stem;
  for (int count = 2; !taken.insert(name).second; ++count) name = fmt::format("{}_{}", stem, count);
  return name;
}

}  // namespace tare::init
