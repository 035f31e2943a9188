// What a token is, and where a formula starts and ends, as far as the tokens beside it show.
#pragma once

#include <string_view>

#include "grammar/parser/landmarks.h"

namespace tare::assist {

using parser::Token;
using parser::TokenKind;

bool is_opener(const Token* token);
bool is_closer(const Token* token);
bool is_edge(const Token* token);
// Whether it could start a line of a block, or a declaration.
bool looks_like_member(const Token* token);
bool looks_like_declaration(const Token* token);

// Whether an operator could follow it.
bool ends_value(const Token* token);
// The first token of the `a.b[c]` that ends at `last`.
const Token* start_of_chain(const Token* last);
// Just past the formula that starts at `first`.
const Token* end_of_formula(const Token* first);
// The first token in `[from, to)` with that spelling, outside brackets; null if there is none.
const Token* find_outside_brackets(const Token* from, const Token* to, std::string_view spelling);

}  // namespace tare::assist
