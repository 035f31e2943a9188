// Judges a token by its neighbours, and steps over brackets.
#include "tools/assist/token_shapes.h"

#include "grammar/parser/brackets.h"

namespace tare::assist {

using parser::step_over;

bool is_opener(const Token* token) { return !parser::closer_for(*token).empty(); }
bool is_closer(const Token* token) { return !parser::opener_for(*token).empty(); }
bool is_edge(const Token* token) { return token->kind == TokenKind::Edge; }

bool looks_like_member(const Token* token) {
  if (token->kind != TokenKind::Name) return false;
  return token[1].is("=", ":") || parser::starts_change(token) ||
         (token->is("key", "let", "param") && token[1].kind == TokenKind::Name &&
          !token[1].starts_line);
}

bool looks_like_declaration(const Token* token) {
  return parser::is_declaration_keyword(token) && !token[1].is(":", "=", ".", ",", ")", "]");
}

const Token* end_of_formula(const Token* first) {
  const Token* end = first;
  while (!is_edge(end) && !is_closer(end) && !end->is("for", "where", ",", ":", "{", "return") &&
         (end == first || !end->starts_line || !end->is_word() || !ends_value(end - 1) ||
          end->kind == TokenKind::Reserved)) {
    end = step_over(end);
  }
  return end;
}

bool ends_value(const Token* token) {
  switch (token->kind) {
    case TokenKind::Edge:
    case TokenKind::Piece:
      return false;
    case TokenKind::Symbol:
      return token->is(")", "]", "}", "?", parser::kTemplateClose);
    case TokenKind::Reserved:
      return token->is("true", "false", "none", "self");
    default:
      return true;
  }
}

const Token* start_of_chain(const Token* last) {
  while (true) {
    if (last->is(")", "]") && last->partner != nullptr) {
      last = last->partner;
      const bool applied =
          last[-1].kind == TokenKind::Name || (last->is("[") && last[-1].is(")", "]"));
      if (!applied || !last[-1].touches(*last)) return last;
      --last;
    } else if (last[-1].is(".") && !is_edge(last - 2)) {
      last -= 2;
    } else {
      return last;
    }
  }
}

const Token* find_outside_brackets(const Token* from, const Token* to, std::string_view spelling) {
  for (; from < to; from = step_over(from)) {
    if (from->is(spelling)) return from;
  }
  return nullptr;
}

}  // namespace tare::assist
