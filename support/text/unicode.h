// Characters, letter case and white space in UTF-8, by Unicode's rules and never the locale's.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/text/utf8.h"

namespace tare::routines {

using utf8::Character;

bool is_letter_or_digit(Character character);
size_t count_characters(std::string_view text);
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trimmed(std::string_view text);

}  // namespace tare::routines
