// Lists each version's declarations by name, and compares them as they are written.
#include "runtime/diff/compare_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "grammar/parser/lexer.h"

namespace tare::diff {
namespace {

struct Declared {
  std::string what;
  std::string name;
  Span formula;      // a table's is its `where`, or its `for`s
  std::string lead;  // the word before the formula
  std::string measure;
  std::string key;
  std::string owner;  // a column's table
  bool is_plain = false;

  std::pair<std::string, std::string> id() const { return {what, name}; }
};

struct FormulaWords {
  std::vector<std::string> tokens;
  std::string line;  // without comments
};

FormulaWords words_of(const Declared& declared) {
  if (!declared.formula) return {};
  const auto source = Source::make("", declared.formula.text());
  parser::Mistakes ignored;
  const std::optional<parser::Lexed> lexed = parser::lex(*source, ignored);
  if (!lexed) return {};
  FormulaWords words{.line = declared.lead};
  const parser::Token* last = nullptr;
  for (const parser::Token& token : lexed->tokens) {
    if (token.kind == parser::TokenKind::Edge) continue;
    // It only parts a check's name from its condition.
    if (last == nullptr && token.span.text() == ":") continue;
    if (last != nullptr && !last->touches(token)) words.line += ' ';
    words.line += words.tokens.emplace_back(token.span.text());
    last = &token;
  }
  return words;
}

std::string measure_of(const Type& type) {
  return type.is(TypeKind::List) ? measure_of(type.item()) : type.format().measure;
}

void list_tables(const Model& model, std::vector<Declared>& all) {
  for (const std::string& name : model.table_names()) {
    const Table& table = model.tables[model.table_named(name)];
    std::vector<std::string> keys;
    for (const int key : table.keys) keys.push_back(table.columns[key].name);
    all.push_back({.what = "table",
                   .name = name,
                   .formula = table.filter ? table.filter->span : Span(),
                   .lead = "where ",
                   .key = fmt::format("{}", fmt::join(keys, ", "))});
    for (const Column& column : table.columns) {
      all.push_back({.what = "column",
                     .name = name + '.' + column.name,
                     .formula = column.formula ? column.formula->span : Span(),
                     .measure = measure_of(column.type),
                     .owner = name});
    }
  }
}

void note_clauses(const syntax::Table& table, std::vector<Declared>& all) {
  if (table.clauses.empty()) return;
  const auto listed = std::ranges::find(
      all, std::pair<std::string, std::string>("table", table.name.text), &Declared::id);
  if (listed == all.end()) return;
  const syntax::Clause& last = table.clauses.back();
  listed->formula = table.clauses.front().variable.span;
  listed->formula.end = (last.filter ? last.filter->span : last.source.span).end;
  listed->lead = "for ";
}

// These leave no trace of their own in the model.
void list_written(const syntax::File& file, std::vector<Declared>& all) {
  for (const syntax::Declaration& declaration : file.declarations) {
    const auto add = [&](std::string what, std::string name, Span span) {
      all.push_back({std::move(what), std::move(name), span});
    };
    const Span whole = declaration.span;
    const auto after = [&](const syntax::Name& name) {
      return Span{whole.source, name.span.end, whole.end};
    };
    if (const auto* function = std::get_if<syntax::Function>(&declaration.what)) {
      add("fn", function->name.text, after(function->name));
    } else if (const auto* sim = std::get_if<syntax::Sim>(&declaration.what)) {
      add("sim", sim->name.text, after(sim->name));
    } else if (const auto* check = std::get_if<syntax::Check>(&declaration.what)) {
      add(check->warn ? "warn" : "check", check->name.text, after(check->name));
    } else if (const auto* fit = std::get_if<syntax::Fit>(&declaration.what)) {
      add("fit", fit->params.front().text, after(fit->params.front()));
    } else if (const auto* table = std::get_if<syntax::Table>(&declaration.what)) {
      note_clauses(*table, all);
    }
  }
}

std::vector<Declared> declarations_of(const Model& model) {
  std::vector<Declared> all;
  for (const Definition& param : model.params)
    all.push_back({.what = "param", .name = param.name, .measure = measure_of(param.type)});
  for (const Definition& let : model.lets) {
    all.push_back({.what = "let",
                   .name = let.name,
                   .formula = let.formula->span,
                   .measure = measure_of(let.type),
                   .is_plain = is_plain_value(let.formula)});
  }
  list_tables(model, all);
  for (const auto& file : model.files) {
    // The standard library, as in `std.combat`, is the same on both sides.
    const std::string& name = file->source->name();
    if (!name.starts_with("std.") || name.ends_with(".tare")) list_written(*file, all);
  }
  return all;
}

void compare_declared(const Declared& was, const Declared& now, std::vector<RuleChange>& changes) {
  using enum RuleChange::Kind;
  if (was.key != now.key) changes.push_back({Key, now.what, now.name, was.key, now.key});
  if (was.measure != now.measure)
    changes.push_back({Measure, now.what, now.name, was.measure, now.measure});
  if (was.is_plain && now.is_plain) return;
  if (was.formula && now.formula && was.formula.text() == now.formula.text()) return;
  // Laying a formula out anew is no change.
  const FormulaWords before = words_of(was);
  const FormulaWords after = words_of(now);
  if (before.tokens != after.tokens)
    changes.push_back({Formula, now.what, now.name, before.line, after.line});
}

}  // namespace

bool is_plain_value(const ExprPtr& formula) {
  std::set<const Expr*> seen;
  bool is_plain = true;
  walk(*formula, seen, [&](const Expr& part) {
    if (part.op == Op::Param || part.op == Op::Let || part.op == Op::Named || part.table >= 0)
      is_plain = false;
  });
  return is_plain;
}

std::vector<RuleChange> compare_rules(const Model& before, const Model& after) {
  const std::vector<Declared> old_ones = declarations_of(before);
  // What is left in here at the end was removed.
  std::multimap<std::pair<std::string, std::string>, const Declared*> unmatched;
  for (const Declared& was : old_ones) unmatched.emplace(was.id(), &was);
  // A table that comes or goes takes its columns along.
  const auto stands_alone = [](const Declared& one, const Model& other) {
    return one.owner.empty() || other.table_named(one.owner) >= 0;
  };

  std::vector<RuleChange> changes;
  for (const Declared& now : declarations_of(after)) {
    const auto was = unmatched.lower_bound(now.id());
    if (was != unmatched.end() && was->first == now.id()) {
      compare_declared(*was->second, now, changes);
      unmatched.erase(was);
    } else if (stands_alone(now, before)) {
      changes.push_back({RuleChange::Kind::Added, now.what, now.name, "", words_of(now).line});
    }
  }
  for (const auto& [id, was] : unmatched) {
    if (stands_alone(*was, after))
      changes.push_back({RuleChange::Kind::Removed, was->what, was->name, words_of(*was).line, ""});
  }
  return changes;
}

}  // namespace tare::diff
