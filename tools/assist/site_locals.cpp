// Finds the local names that a word can see, and their types, from the tokens alone.
#include <algorithm>

#include "compiler/check/formula.h"
#include "compiler/model/build.h"
#include "grammar/parse.h"
#include "grammar/parser/brackets.h"
#include "tools/assist/site.h"

namespace tare::assist {

using parser::step_over;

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

}  // namespace tare::assist
