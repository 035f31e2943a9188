// The stages from source text to syntax tree: tokens, then nodes, then the tree.
#include "grammar/parse.h"

#include <algorithm>
#include <array>

#include "grammar/parser/build.h"
#include "grammar/parser/lexer.h"
#include "grammar/parser/read_nodes.h"

namespace tare {

syntax::File parse_file(std::shared_ptr<const Source> source, Diagnostics& diagnostics) {
  syntax::File file{.source = std::move(source)};
  parser::Mistakes mistakes;
  if (std::optional<parser::Lexed> lexed = parser::lex(*file.source, mistakes)) {
    for (const parser::Node& node : parser::read_declarations(lexed->tokens, mistakes)) {
      std::optional<syntax::Declaration> declaration = parser::build_declaration(node, mistakes);
      if (declaration) file.declarations.push_back(std::move(*declaration));
    }
    file.comments = std::move(lexed->comments);
  }
  mistakes.write_to(diagnostics);
  return file;
}

syntax::Expr parse_expression(const Source& source, Diagnostics& diagnostics) {
  syntax::Expr expr = parser::error_formula({&source, 0, 0});
  parser::Mistakes mistakes;
  if (std::optional<parser::Lexed> lexed = parser::lex(source, mistakes)) {
    const std::vector<parser::Node> nodes = parser::read_formula(lexed->tokens, mistakes);
    if (!nodes.empty()) expr = parser::build_formula(nodes[0], mistakes);
  }
  mistakes.write_to(diagnostics);
  return expr;
}

bool is_reserved_word(std::string_view word) {
  static constexpr auto kReserved = std::to_array<std::string_view>(
      {"and",    "or", "not",     "if",     "then",  "else",   "match",
       "for",    "in", "where",   "true",   "false", "none",   "per",
       "within", "of", "between", "return", "self",  "except", "because"});
  return std::ranges::find(kReserved, word) != kReserved.end();
}

}  // namespace tare
