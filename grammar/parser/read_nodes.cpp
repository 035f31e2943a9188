// Runs the grammar over tokens.
#include "grammar/parser/read_nodes.h"

#include "grammar/parser/declaration_rules.h"

namespace tare::parser {
namespace {

template <typename Rule>
std::vector<Node> read(std::span<Token> tokens, Mistakes& mistakes) {
  TokenInput input(tokens, mistakes);
  rules::matches<Rule>(input);
  return input.take_nodes();
}

}  // namespace

std::vector<Node> read_declarations(std::span<Token> tokens, Mistakes& mistakes) {
  return read<rules::RuleFile>(tokens, mistakes);
}

std::vector<Node> read_formula(std::span<Token> tokens, Mistakes& mistakes) {
  return read<rules::WholeFormula>(tokens, mistakes);
}

}  // namespace tare::parser
