// Restyles names word by word.
#include "runtime/analysis/generate/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text/strings.h"
#include "support/text/unicode.h"
#include "support/text/utf8.h"

namespace tare::generate {
namespace {

bool is_name_letter(char letter) {
  return letter == '_' || io::is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// With `_` for what is no letter. One that the language lacks is spelled by its code: `u00e9`.
std::string in_known_letters(std::string_view name, bool any_script) {
  std::string known;
  while (!name.empty()) {
    const utf8::Character character = utf8::first(name);
    if (!character.valid() || !routines::is_letter_or_digit(character)) {
      known += '_';
    } else if (character.bytes == 1 || (any_script && character.bytes < 4)) {
      known += name.substr(0, character.bytes);
    } else {
      known += fmt::format("u{:04x}", character.code);
    }
    name.remove_prefix(character.bytes);
  }
  return known;
}

std::string with_capitals(std::string_view name, bool starts_with_one) {
  std::string words;
  bool wants_capital = starts_with_one;
  while (!name.empty()) {
    const std::string_view letter = name.substr(0, utf8::first(name).bytes);
    name.remove_prefix(letter.size());
    if (letter == "_") {
      wants_capital = starts_with_one || !words.empty();
    } else {
      words +=
          std::exchange(wants_capital, false) ? routines::upper_case(letter) : std::string(letter);
    }
  }
  return words;
}

}  // namespace

bool is_plain_name(std::string_view name) {
  return !name.empty() && !io::is_digit(name.front()) && std::ranges::all_of(name, is_name_letter);
}

std::string styled(const Language& language, std::string_view name, std::string_view role) {
  const std::string& style = language[fmt::format("style.{}", role)];
  std::string written = in_known_letters(name, language.has("any_script"));
  if (style == "Pascal" || style == "camel") written = with_capitals(written, style == "Pascal");
  if (style == "CAPITAL") written = routines::upper_case(written);
  if (written.find_first_not_of('_') == std::string::npos) return styled(language, "unnamed", role);
  // C++ keeps names that start with two for itself.
  if (written.starts_with("__")) written.erase(0, written.find_first_not_of('_') - 1);
  return io::is_digit(written.front()) ? "_" + written : written;
}

bool Names::is_reserved(const std::string& name) const {
  return reserved_.contains(name) ||
         std::ranges::any_of(avoided_, [&](const Names* other) { return !other->is_free(name); });
}

std::string Names::take(const std::string& name) {
  std::string free = is_reserved(name) ? name + '_' : name;
  const char* gap = io::is_digit(name.back()) ? "_" : "";
  while (!is_free(free))
    free = fmt::format("{}{}{}", name, gap, ++last_numbers_.try_emplace(name, 1).first->second);
  taken_.insert(free);
  return free;
}

}  // namespace tare::generate
