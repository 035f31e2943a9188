// Runs the grammar over tokens.
#pragma once

#include <span>
#include <vector>

#include "grammar/parser/mistakes.h"
#include "grammar/parser/node.h"

namespace tare::parser {

// One node for each declaration.
std::vector<Node> read_declarations(std::span<Token> tokens, Mistakes& mistakes);

// One node, or none if no formula starts there.
std::vector<Node> read_formula(std::span<Token> tokens, Mistakes& mistakes);

}  // namespace tare::parser
