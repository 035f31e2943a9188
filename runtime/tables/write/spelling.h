// How a value is spelled in a cell that holds only text.
#pragma once

#include <functional>
#include <string>

#include "support/values/value.h"

namespace tare::io {

// With every digit, and as a percentage if that is its format.
std::string readable_number(double number, const Format& format);
// "1.1250" for "1.125", which could be taken for a thousand and more.
std::string with_clear_point(std::string number);

using NumberSpelling = std::function<std::string(double)>;
// Empty for a missing value. A list's items are joined by `;` if they would be read back the same,
// and are otherwise a JSON array.
std::string spell(const Value& value, const NumberSpelling& spell_number);

}  // namespace tare::io
