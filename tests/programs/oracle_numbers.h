// The oracle's arithmetic: the language's rules, applied to both ends of each number.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "oracle_value.h"

namespace tare::test::oracle {

using Numbers = std::vector<Number>;

// A fault if it is too large to hold.
Number held(Number a);

Number add(Number a, Number b);
Number subtract(Number a, Number b);
Number multiply(Number a, Number b);
Number divide(Number a, Number b);
Number power(Number a, Number b);

// -1, 0 or 1, where numbers within the language's tolerance give 0.
int compare(Number a, Number b);
// As keys and `distinct` see it.
double to_twelve_digits(Number a);
double exactly(Number a);

// Both are empty for a name that is not theirs.
std::optional<Number> number_function(std::string_view name, const Numbers& arguments);
std::optional<Number> number_aggregate(std::string_view name, const Numbers& items);
Number percentile(const Numbers& items, double share);
Numbers sorted(const Numbers& items);

}  // namespace tare::test::oracle
