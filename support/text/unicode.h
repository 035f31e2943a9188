// Characters, letter case and white space in UTF-8, by Unicode's rules and never the locale's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tare::routines {

// A code point. A byte that is not UTF-8 is a character of its own, with a code of -1.
struct Character {
  int32_t code = -1;
  size_t bytes = 1;
};

// Both need a text that is not empty.
Character first_character(std::string_view text);
Character last_character(std::string_view text);

bool is_letter_or_digit(Character character);
size_t count_characters(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trimmed(std::string_view text);

}  // namespace tare::routines
