// Lists each version's declarations by name, and compares them as they are written.
#include "runtime/analysis/diff/compare_rules.h"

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
  std::string type;  // without its measure; empty unless it is written
  std::map<std::string, Span> options;

  std::pair<std::string, std::string> id() const { return {what, name}; }
};

struct FormulaWords {
  std::vector<std::string> tokens;
  std::string line;  // without comments
};

FormulaWords words_of(Span formula, const std::string& lead = {}) {
  if (!formula) return {};
  const auto source = Source::make("", formula.text());
  parser::Mistakes ignored;
  const std::optional<parser::Lexed> lexed = parser::lex(*source, ignored);
  if (!lexed) return {};
  FormulaWords words{.line = lead};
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

FormulaWords words_of(const Declared& declared) {
  return words_of(declared.formula, declared.lead);
}

std::string type_words(const syntax::Type& type) {
  using enum syntax::TypeKind;
  static const std::map<syntax::TypeKind, std::string> kWords = {
      {Error, ""},      {Number, "number"}, {Int, "int"},        {Percent, "percent"},
      {Bool, "bool"},   {Text, "text"},     {OneOf, "one of ["}, {Dice, "dice"},
      {Row, "row of "}, {List, "list of "}};
  std::string words = kWords.at(type.kind) + type.table.text;
  for (const syntax::Name& choice : type.choices)
    words += fmt::format("{}\"{}\"", &choice == type.choices.data() ? "" : ", ", choice.text);
  if (type.kind == OneOf) words += ']';
  if (type.kind == List) words += type_words(type.element.front());
  if (!type.optional) return words;
  return type.kind == List ? '(' + words + ")?" : words + '?';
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

void note_options(const syntax::Options& options, Declared& declared) {
  for (const syntax::Option& option : options)
    declared.options[option.name.text] = option.value.span;
}

bool is_literal(const syntax::Expr& value) {
  using enum syntax::ExprKind;
  if (value.kind == Negate || value.kind == List)
    return std::ranges::all_of(value.operands, is_literal);
  return value.kind == Number || value.kind == Dice || value.kind == Text || value.kind == True ||
         value.kind == False || value.kind == None;
}

// Adds what leaves no trace in the model, or none in the words that it was written in.
class WrittenLister {
 public:
  explicit WrittenLister(std::vector<Declared>& all) : all_(all) {
    for (size_t at = 0; at < all.size(); ++at) places_[all[at].id()] = at;
  }

  void list(const syntax::File& file) {
    for (const syntax::Declaration& declaration : file.declarations) {
      whole_ = declaration.span;
      std::visit([this](const auto& what) { note(what); }, declaration.what);
    }
  }

 private:
  Declared& add(std::string what, const syntax::Name& name) {
    return all_.emplace_back(
        Declared{std::move(what), name.text, Span{whole_.source, name.span.end, whole_.end}});
  }

  Declared* listed(const std::string& what, const std::string& name) {
    const auto place = places_.find({what, name});
    return place == places_.end() ? nullptr : &all_[place->second];
  }

  static void note_binding(const syntax::Binding& binding, Declared* declared) {
    if (declared == nullptr) return;
    if (binding.type) declared->type = type_words(*binding.type);
    note_options(binding.options, *declared);
  }

  // What it brings is listed in its place.
  void note(const syntax::Import& /*import*/) {}
  void note(const syntax::MeasureDecl& measure) { add("measure", measure.name); }
  void note(const syntax::Function& function) { add("fn", function.name); }
  void note(const syntax::Sim& sim) { add("sim", sim.name); }
  void note(const syntax::Scenario& scenario) { add("scenario", scenario.name); }
  void note(const syntax::Check& check) { add(check.warn ? "warn" : "check", check.name); }
  void note(const syntax::Fit& fit) { add("fit", fit.params.front()); }
  void note(const syntax::Let& let) {
    note_binding(let.binding, listed("let", let.binding.name.text));
  }
  void note(const syntax::Param& param) {
    Declared* const declared = listed("param", param.binding.name.text);
    note_binding(param.binding, declared);
    if (declared != nullptr) note_options(param.options, *declared);
  }
  void note(const syntax::Show& show) {
    note_options(show.options, all_.emplace_back(Declared{show.plot ? "plot" : "show",
                                                          words_of(show.subject.span).line}));
  }

  // A value that is typed in shows as a changed cell.
  void note(const syntax::Unit& unit) {
    Declared& declared =
        all_.emplace_back(Declared{"unit", unit.table.text + '.' + unit.name.text});
    if (unit.like) declared.options["like"] = unit.like->span;
    for (const syntax::Binding& member : unit.members) {
      if (member.value && !is_literal(*member.value))
        declared.options[member.name.text] = member.value->span;
    }
  }

  void note(const syntax::Table& table) {
    for (const syntax::Member& member : table.members)
      note_binding(member.binding,
                   listed("column", table.name.text + '.' + member.binding.name.text));
    Declared* const declared = listed("table", table.name.text);
    if (declared == nullptr) return;
    note_options(table.options, *declared);
    if (table.clauses.empty()) return;
    const syntax::Clause& last = table.clauses.back();
    declared->formula = table.clauses.front().variable.span;
    declared->formula.end = (last.filter ? last.filter->span : last.source.span).end;
    declared->lead = "for ";
  }

  std::vector<Declared>& all_;
  std::map<std::pair<std::string, std::string>, size_t> places_;
  Span whole_;
};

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
  WrittenLister written(all);
  for (const auto& file : model.files) {
    // The standard library, as in `std.combat`, is the same on both sides.
    const std::string& name = file->source->name();
    if (!name.starts_with("std.") || name.ends_with(".tare")) written.list(*file);
  }
  return all;
}

void compare_options(const Declared& was, const Declared& now, std::vector<RuleChange>& changes) {
  const auto add = [&](const std::string& option, const std::string& before,
                       const std::string& after) {
    changes.push_back({RuleChange::Kind::Option, now.what, now.name, before, after, option});
  };
  // To write out that a number is a number changes nothing.
  const auto or_number = [](const std::string& type) { return type.empty() ? "number" : type; };
  if (or_number(was.type) != or_number(now.type)) add("type", was.type, now.type);
  std::map<std::string, std::pair<FormulaWords, FormulaWords>> options;
  for (const auto& [name, value] : was.options) options[name].first = words_of(value);
  for (const auto& [name, value] : now.options) options[name].second = words_of(value);
  for (const auto& [name, words] : options) {
    if (words.first.tokens != words.second.tokens) add(name, words.first.line, words.second.line);
  }
}

void compare_declared(const Declared& was, const Declared& now, std::vector<RuleChange>& changes) {
  using enum RuleChange::Kind;
  if (was.key != now.key) changes.push_back({Key, now.what, now.name, was.key, now.key});
  if (was.measure != now.measure)
    changes.push_back({Measure, now.what, now.name, was.measure, now.measure});
  compare_options(was, now, changes);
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
  // A table that comes or goes takes its columns along, and a `unit` shows as a row.
  const auto stands_alone = [](const Declared& one, const Model& other) {
    return one.what != "unit" && (one.owner.empty() || other.table_named(one.owner) >= 0);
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
