// Reads the values that single tokens spell: numbers, text and written rows.
#pragma once

#include <string>
#include <string_view>

#include "grammar/parser/node.h"
#include "grammar/syntax.h"

namespace tare::parser {

// Infinite where it is too large. A percentage is rounded once, as if typed as its fraction.
double number_value(std::string_view spelling);

// Of a Text or Piece token.
std::string text_value(const Token& token);

// A name, text or number that stands for a name or a key.
syntax::Name name_of(const Node& node);

syntax::WrittenRow written_row(const Token& token);

// The comment lines directly above a token that starts its line.
std::string doc_above(const Token& token);

}  // namespace tare::parser
