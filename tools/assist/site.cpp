// Finds a word's declaration, brackets and local names from the tokens alone.
#include "tools/assist/site.h"

#include <algorithm>

#include "compiler/check/formula.h"
#include "compiler/model/build.h"
#include "grammar/parse.h"
#include "grammar/parser/brackets.h"

namespace tare::assist {
namespace {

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

// Just past the formula that starts at `first`.
const Token* end_of_formula(const Token* first) {
  const Token* end = first;
  while (!is_edge(end) && !is_closer(end) && !end->is("for", "where", ",", ":", "{", "return") &&
         (end == first || !end->starts_line || !end->is_word() || !ends_value(end - 1) ||
          end->kind == TokenKind::Reserved)) {
    end = step_over(end);
  }
  return end;
}

}  // namespace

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

Type Site::type_of(const Token* first, const Token* last, std::span<const Member> locals) const {
  if (first > last || is_edge(first) || is_edge(last)) return {};
  const Model& model = *knowledge_.model;
  check::Scope scope;
  if (self() >= 0) scope.self = model.tables[self()].self;
  if (head->is("unit") && table() >= 0) scope.locals["base"] = model.tables[table()].self;
  for (const Member& local : locals)
    scope.locals[local.name] = build::variable(local.name, local.type);
  const auto text = Source::make("formula", first->span.through(last->span).text());
  Diagnostics ignored;
  const syntax::Expr formula = parse_expression(*text, ignored);
  check::Session session{model, knowledge_.names(), ignored};
  check::Context context(session);
  return check::check_maybe_runs(context, scope, formula).type();
}

// `name` is followed by its type, by `= formula` or by `in list`, which end before `limit`.
void Site::add_local(std::vector<Member>& locals, const Token* name, const Token* limit) const {
  Member local{std::string(name->spelling), original(*name)};
  const auto& symbols = knowledge_.index().symbols;
  const auto known = symbols.find(local.definition);
  if (known != symbols.end() && !known->second.types.empty()) {
    local.type = known->second.types.front();
  } else if (name[1].is("=", "in")) {
    local.type = type_of(name + 2, std::min(end_of_formula(name + 2), limit) - 1, locals);
    if (name[1].is("in"))
      local.type = local.type.is(TypeKind::List) ? Type(local.type.item()) : Type{};
  } else if (name[1].is(":")) {
    const Token* word = name + 2;
    const bool is_list = word->is("list") && word[1].is("of");
    if (is_list) word += 2;
    if (word->is("row") && word[1].is("of")) {
      const int table = knowledge_.model->table_named(word[2].spelling);
      if (table >= 0) local.type = knowledge_.model->tables[table].self->type;
      if (table >= 0 && is_list) local.type = Type::list(local.type);
    }
  }
  locals.push_back(std::move(local));
}

void Site::add_function_locals(std::vector<Member>& locals) const {
  if (!head[2].is("(")) return;
  const Token* token = head + 3;
  for (; token < at && !token->is(")", "{", "="); token = step_over(token)) {
    if (token->kind == TokenKind::Name && token[-1].is("(", ",")) add_local(locals, token, at);
  }
  if (head->is("sim")) locals.push_back({"steps", {}, Type::number()});
  for (; token < member; ++token) {
    // What `step` names is found block by block.
    if (token->is("{") && token[-1].is("step")) {
      if (token->partner == nullptr || token->partner > at) return;
      token = token->partner;
    }
    const bool starts = token->starts_line || token[-1].is("let", "{", ",");
    // A group's own fields are known only inside it.
    if (token->is("{") && !token[-1].is("start", "end", ")") && token->partner != nullptr &&
        token->partner < at)
      token = token->partner;
    if (token[-1].is("for") && token[1].is("in") && open.size() > 2 && open[2]->is("{") &&
        token[-2].kind == TokenKind::Name && find_outside_brackets(token, at, "{") == open[2])
      add_local(locals, token, at);
    if (!starts || token->kind != TokenKind::Name || !token[1].is("=", ":", "for")) continue;
    if (std::ranges::count(locals, token->spelling, &Member::name) == 0)
      add_local(locals, token, at);
  }
}

// The `let`s so far in each block around the word, and the variables of the `for`s that open them.
void Site::add_statement_locals(std::vector<Member>& locals) const {
  for (size_t level = 0; level < open.size(); ++level) {
    if (!holds_statements(level + 1)) continue;
    const Token* inner = level + 1 < open.size() ? open[level + 1] : at;
    const Token* heading = open[level] + 1;
    for (const Token* token = heading; token < inner; token = step_over(token)) {
      if (token->is("{")) heading = token;
      if (token->is("let") && token[2].is("=", ":") && (inner != at || token < member))
        add_local(locals, token + 1, at);
    }
    for (const Token* token = heading; token < inner; token = step_over(token)) {
      if (!token->is("for") || !token[2].is("in")) continue;
      if (const Token* end = end_of_formula(token + 3); at >= end)
        add_local(locals, token + 1, end);
    }
  }
}

void Site::add_loop_locals(std::vector<Member>& locals) const {
  const auto add_clause = [&](const Token* word) {
    if (!word->is("for") || word[1].kind != TokenKind::Name || !word[2].is("in")) return;
    const Token* end = end_of_formula(word + 3);
    if (at < word || at >= end) add_local(locals, word + 1, end);
  };
  const bool in_columns = head->is("table") && !open.empty() && open[0]->is("{");
  for (const Token* token = head; token < at && !in_columns; token = step_over(token)) {
    if (!open.empty() && token >= open[0]) break;
    add_clause(token);
  }
  for (size_t level = 0; level < open.size(); ++level) {
    if (!open[level]->is("(", "[")) continue;
    const Token* inner = level + 1 < open.size() ? open[level + 1] : at;
    const Token* item = open[level] + 1;
    for (const Token* token = item; token < inner; token = step_over(token)) {
      if (token->is(",")) item = token + 1;
    }
    // The item sees every variable, and a clause only those before it.
    const bool in_clause = find_outside_brackets(item, inner, "for") != nullptr;
    for (const Token* token = item; !is_edge(token) && !is_closer(token) && !token->is(",");
         token = step_over(token)) {
      const bool strayed = token > at && token->starts_line &&
                           (looks_like_declaration(token) || looks_like_member(token));
      if (strayed || (in_clause && token >= inner)) break;
      add_clause(token);
    }
  }
}

std::vector<Member> Site::locals() const {
  std::vector<Member> found;
  if (head->is("fn", "sim")) add_function_locals(found);
  add_statement_locals(found);
  add_loop_locals(found);
  return found;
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
