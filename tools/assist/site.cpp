// Finds a word's declaration, brackets and options from the tokens alone.
#include "tools/assist/site.h"

#include <algorithm>

#include "grammar/parser/brackets.h"

namespace tare::assist {

using parser::step_over;

Site::Site(const Knowledge& knowledge, const Source& source, std::span<const Token> tokens,
           const Token* word)
    : at(word),
      head(tokens.data() + parser::kEdgeTokens),
      member(head),
      knowledge_(knowledge),
      source_(source) {
  std::vector<const Token*> outer_members;
  const auto close = [&] {
    if (open.back()->is("{")) {
      member = outer_members.back();
      outer_members.pop_back();
    }
    open.pop_back();
  };
  const auto is_unclosed = [&] { return !open.empty() && open.back()->partner == nullptr; };
  for (const Token* token = head; token <= at; ++token) {
    const bool left_open =
        token->starts_line && token->indent == 0 && std::ranges::none_of(open, &Token::partner);
    const bool follows_value = open.empty() && ends_value(token - 1) && token - 1 != head;
    if (token != at ? looks_like_declaration(token) && (left_open || follows_value)
                    : open.empty() && token->starts_line && follows_value) {
      head = member = token;
      open.clear();
      outer_members.clear();
    }
    if (token->starts_line && looks_like_member(token) && !outer_members.empty()) {
      while (is_unclosed() && !open.back()->is("{") && token->indent <= open.back()->indent)
        close();
    }
    if (!open.empty() && open.back()->is("{")) {
      const bool fresh_line = token->starts_line &&
                              (token->kind != TokenKind::Reserved || token->is("return") ||
                               (token->is("if", "for") && holds_statements(open.size()))) &&
                              !(token->kind == TokenKind::Symbol) &&
                              (ends_value(token - 1) || looks_like_member(token));
      const bool next_section = head->is("sim") && open.size() == 1 && token[-1].is("}") &&
                                token->kind == TokenKind::Name;
      if (token[-1].is("{", ",") || fresh_line || next_section) member = token;
    }
    if (token == at) break;
    if (is_opener(token)) {
      open.push_back(token);
      if (token->is("{")) outer_members.push_back(member);
    } else if (token->partner != nullptr) {
      while (!open.empty() && open.back() >= token->partner) close();
    }
  }
}

// Whether the first `depth` brackets are a `scenario` or a `step`, and blocks inside it.
bool Site::holds_statements(size_t depth) const {
  const size_t outermost = head->is("sim") ? 1 : 0;
  if (depth <= outermost || !(head->is("scenario") || (outermost == 1 && open[1][-1].is("step"))))
    return false;
  return std::all_of(open.begin(), open.begin() + static_cast<ptrdiff_t>(depth),
                     [](const Token* brace) {
                       return brace->is("{") && !start_of_chain(brace - 1)[-1].is("match");
                     });
}

bool Site::is_in_block() const {
  if (open.empty() || !open.back()->is("{")) return false;
  if (holds_statements(open.size())) return true;
  if (head->is("sim") && open.size() == 2) return open[1][-1].is("start", "step", "end");
  if (open.size() != 1 || !head->is("table", "unit", "fn", "sim")) return false;
  return find_outside_brackets(head, open[0], "match") == nullptr;
}

const Token* Site::options_bracket() const {
  const size_t depth = !open.empty() && open[0]->is("{") ? 1 : 0;
  if (open.size() <= depth || !open[depth]->is("(")) return nullptr;
  const Token* bracket = open[depth];
  const Token* before = bracket - 1;
  const auto lacks = [&](const Token* from, std::string_view word) {
    return find_outside_brackets(from, bracket, word) == nullptr;
  };
  if (before == head || !(ends_value(before) || before->is(","))) return nullptr;
  bool holds = false;
  if (depth == 1) {
    holds = head->is("table") ? member < bracket && lacks(member, "=")
                              : head->is("sim") && member->is("until") && before != member &&
                                    !before->touches(*bracket);
  } else if (head->is("show", "plot")) {
    holds = !before->touches(*bracket) || (before == head + 1 && table() >= 0);
  } else if (head->is("table")) {
    holds = before->kind == TokenKind::Text && before[-1].is("from");
  } else if (head->is("fit")) {
    holds = lacks(head, "for") && lacks(head, ":");
  } else {
    holds = head->is("let", "param") && lacks(head, "=");
  }
  return holds ? bracket : nullptr;
}

std::string_view Site::options_owner() const {
  const Token* bracket = options_bracket();
  if (bracket == nullptr) return {};
  if (head->is("sim")) return "until";
  if (head->is("param") && bracket[-1].kind == TokenKind::Text) return "source";
  if (!head->is("table")) return head->spelling;
  if (bracket == open[0]) return "from";
  if (member->is("param") && parser::starts_row_param(member)) return "param";
  return bracket->partner != nullptr && bracket->partner[1].is("=") ? "computed" : "column";
}

std::string_view Site::option() const {
  const Token* bracket = options_bracket();
  std::string_view name;
  if (bracket == nullptr) return name;
  for (const Token* token = bracket + 1; token < at; token = step_over(token)) {
    if (token->is(":")) name = token[-1].spelling;
    if (token->is_word() && token[1].is(":")) name = {};
  }
  return name;
}

bool Site::names_option() const {
  return !open.empty() && options_bracket() == open.back() && at[-1].is("(", ",");
}

bool Site::has_option(std::string_view name) const {
  const Token* bracket = options_bracket();
  const Token* end = bracket->partner != nullptr ? bracket->partner : at;
  for (const Token* token = bracket + 1; token < end; token = step_over(token)) {
    if (token != at && token->is(name) && token[1].is(":")) return true;
  }
  return false;
}

bool Site::is_in_type() const {
  if (options_bracket() != nullptr) return false;
  if (head->is("measure")) return at > head + 2 && !is_after_number();
  const Token* colon = at - 1;
  while (colon > head && !colon->is(":", "->") && colon != member &&
         (colon->kind == TokenKind::Name || colon->kind == TokenKind::Number ||
          colon->is("of", "per", "*", "^", "("))) {
    --colon;
  }
  if (colon->is("->")) return true;
  return colon->is(":") && head->is("let", "param", "table", "fn", "sim", "scenario");
}

bool Site::is_after_number() const {
  const bool is_number = at[-1].kind == TokenKind::Number || at[-1].kind == TokenKind::Dice;
  return (is_number && !at->starts_line) || at[-1].is("per");
}

int Site::table() const {
  const Token* name = head + 1;
  if (head->is("unit")) {
    name = find_outside_brackets(head, at, "in");
    if (name++ == nullptr) return -1;
  } else if (!head->is("table", "show", "plot")) {
    return -1;
  }
  return knowledge_.model->table_named(name->spelling);
}

int Site::self() const {
  if (head->is("unit") || head->is("table") == (options_bracket() != nullptr)) return -1;
  const bool in_clauses =
      head->is("table") && head[2].is("for") && (open.empty() || !open[0]->is("{"));
  return in_clauses ? -1 : table();
}

Span Site::original(const Token& token) const {
  if (&token > at && token.span.source != &source_) return {};
  return {&source_, token.span.begin, token.span.end};
}

Mention Site::mention() const {
  const Namespace& names = knowledge_.names();
  const std::string name(at->spelling);
  Mention found{.span = original(*at), .in_mistake = true};
  const auto column_of = [&](int table) {
    if (table < 0) return std::vector<Span>{};
    return knowledge_.member_definitions({&knowledge_.model->tables[table].self->type, 1}, name);
  };
  if (at == head || at->kind != TokenKind::Name) return found;
  if (names_option()) {
    found.role = SymbolKind::Option;
    found.owner = options_owner();
  } else if (at[-1].is(".") && at[1].is("(")) {
    found.definitions =
        declared_in(names.function_names, std::string(at[-2].spelling) + "." + name);
  } else if (at[-1].is(".")) {
    std::vector<Type> types;
    add_type(types, type_before(at - 2));
    found.definitions = knowledge_.member_definitions(types, name);
  } else if (at[-1].is("of") && at[-2].is("row")) {
    found.definitions = declared_in(names.value_names, name);
  } else if (is_after_number() || is_in_type()) {
    found.role = SymbolKind::Measure;
    found.definitions = declared_in(names.measure_names, name);
  } else if (at[1].is("(") && at->touches(at[1])) {
    found.role = SymbolKind::Builtin;
    found.definitions = declared_in(names.function_names, name);
  } else if (at[-1].is("for")) {
    found.definitions = {found.span};
  } else {
    for (const Member& local : locals()) {
      if (local.name == name && local.definition) found.definitions = {local.definition};
    }
    if (found.definitions.empty())
      found.definitions = column_of(starts_member() ? table() : self());
    if (found.definitions.empty()) found.definitions = declared_in(names.value_names, name);
  }
  return found;
}

}  // namespace tare::assist
