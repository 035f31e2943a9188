// Turns headers and file names into names that a rule file can use.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tare::init {

// "GoldCost (max)" gives "gold_cost_max". Empty if the text has no letter or digit.
std::string snake_case(std::string_view text);

bool is_valid_name(std::string_view name);

// Whether one of the parts between a name's underscores is `word`.
bool has_word(std::string_view name, std::string_view word);

// Whether a column of this name labels things instead of measuring them.
bool names_an_id(std::string_view name);

// A valid name made from `text` that is not yet `taken`, and now is. `noun` says what is named.
std::string claim_name(std::string_view text, std::string_view noun, std::set<std::string>& taken);

}  // namespace tare::init
