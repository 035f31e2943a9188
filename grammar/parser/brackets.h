// Pairs each bracket with its partner, so that recovery can step over what they hold.
#pragma once

#include <span>
#include <string_view>

#include "grammar/parser/token.h"

namespace tare::parser {

// A bracket whose partner is missing is left without one.
void pair_brackets(std::span<Token> tokens);

// Each is empty where the token is no such bracket.
std::string_view closer_for(const Token& opener);
std::string_view opener_for(const Token& closer);

}  // namespace tare::parser
