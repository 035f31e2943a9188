// The oracle's comparisons, and the built-in functions that need only their arguments' values.
#pragma once

#include <string>
#include <string_view>

#include "oracle_value.h"

namespace tare::test::oracle {

// -1, 0 or 1, for two values of one kind.
int order(const Datum& a, const Datum& b);
// Equal for values that are the same key.
std::string key_text(const Datum& datum);
Data split(std::string_view text, std::string_view separator);
Datum built_in(std::string_view name, const Data& arguments);

}  // namespace tare::test::oracle
