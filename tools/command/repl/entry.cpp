// Reads an entry's shape from its tokens.
#include "tools/command/repl/entry.h"

#include <algorithm>
#include <span>

#include "grammar/parser/landmarks.h"
#include "grammar/parser/lexer.h"

namespace tare::cli {
namespace {

using parser::Token;
using parser::TokenKind;

// Slips such as `x = 1` and `var x = 1` count, since the parser has advice for them.
bool opens_declarations(const Token* first) {
  return parser::starts_declaration(first) || parser::starts_bare_let(first) ||
         parser::starts_bare_function(first) || (first->is("show") && first[1].is("-", "not")) ||
         (first[1].kind == TokenKind::Name && parser::meant_keyword(first));
}

Unfinished how_unfinished(std::span<const Token> tokens) {
  bool in_brackets = false;
  int awaited_elses = 0;
  for (const Token& token : tokens) {
    const bool is_alone = token.partner == nullptr;
    // No later line could mend these.
    if (token.flawed || (is_alone && token.is(")", "]", "}"))) {
      if (!in_brackets || !token.flawed) return Unfinished::No;
    }
    in_brackets |= is_alone && token.is("(", "[", "{");
    if (token.is("then", "else")) awaited_elses += token.is("then") ? 1 : -1;
  }
  if (in_brackets) return Unfinished::InBrackets;
  const Token& last = tokens.back();
  const bool needs_more =
      (last.kind == TokenKind::Symbol || last.kind == TokenKind::Reserved) &&
      !last.is(")", "]", "}", "%", "?", parser::kTemplateClose, "true", "false", "none", "self");
  return needs_more || awaited_elses > 0 ? Unfinished::AfterOperator : Unfinished::No;
}

}  // namespace

std::string_view trimmed_entry(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

EntryShape shape_of_entry(std::string_view text) {
  if (trimmed_entry(text).starts_with(':')) return {EntryKind::Command};
  const auto source = Source::make("entry", text);
  parser::Mistakes ignored;
  const std::optional<parser::Lexed> lexed = parser::lex(*source, ignored);
  if (!lexed) return {EntryKind::Formula};
  const std::span tokens = std::span(lexed->tokens)
                               .first(lexed->tokens.size() - parser::kEdgeTokens)
                               .subspan(parser::kEdgeTokens);
  if (tokens.empty()) return {ignored.count() == 0 ? EntryKind::Nothing : EntryKind::Formula};
  return {opens_declarations(tokens.data()) ? EntryKind::Declarations : EntryKind::Formula,
          how_unfinished(tokens)};
}

}  // namespace tare::cli
