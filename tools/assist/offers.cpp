// Chooses among names, words, headers and files by the words around the place.
#include "tools/assist/offers.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/check/library.h"
#include "compiler/check/types.h"
#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/rule_text.h"
#include "runtime/tables/layout/header.h"
#include "tools/assist/expected_type.h"
#include "tools/assist/glossary.h"
#include "tools/assist/headers.h"
#include "tools/assist/queries.h"

namespace tare::assist {
namespace {

std::string likely_type(const DataColumn& column) {
  const auto all = [&](const auto& test) {
    return !column.cells.empty() && std::ranges::all_of(column.cells, test);
  };
  if (!all([](const std::string& cell) { return init::is_numeric({cell}); })) return "text";
  const bool percent = all([](const std::string& cell) { return cell.ends_with('%'); });
  return std::string(percent ? "percent" : "number") + (column.has_blanks ? "?" : "");
}

class Completer {
 public:
  Completer(const Knowledge& knowledge, const Source& source, const Site& site, bool in_text)
      : knowledge_(knowledge),
        model_(*knowledge.model),
        source_(source),
        site_(site),
        at_(site.at),
        head_(site.head),
        in_text_(in_text) {}

  std::vector<Completion> run(std::string_view typed) && {
    if (!in_text_) {
      add_for_word();
    } else if (at_[-1].is("import") || (at_[-1].is("from") && head_->is("table", "param"))) {
      add_files(typed);
    } else {
      add_expected();
    }
    return std::move(items_);
  }

 private:
  void add(std::string label, SymbolKind kind, std::string_view detail = {},
           std::string_view doc = {}, std::string insert = {}) {
    const bool is_call =
        kind == SymbolKind::Function || kind == SymbolKind::Sim || kind == SymbolKind::Builtin;
    if (label.empty() || !offered_.emplace(label, is_call).second) return;
    if (insert.empty()) insert = label;
    items_.push_back(
        {std::move(label), kind, std::string(detail), std::string(doc), std::move(insert)});
  }

  void add_text(std::string_view text, SymbolKind kind) {
    const std::string literal = init::literal(text);
    add(in_text_ ? literal.substr(1, literal.size() - 2) : literal, kind);
  }

  void add_member(const Member& member) {
    const auto& symbols = knowledge_.index().symbols;
    const auto found = symbols.find(member.definition);
    if (found == symbols.end()) {
      return add(member.name, SymbolKind::Local,
                 member.type.is_error() ? "" : member.type.spelling());
    }
    add(member.name, found->second.kind, signature_of(knowledge_, found->second),
        found->second.doc);
  }

  // Those with the prefix, and no dot after it.
  void add_declared(const check::ByName<check::Declared>& names,
                    std::optional<check::NameKind> only = {}, const std::string& prefix = {}) {
    std::map<std::string, Span> sorted;
    for (const auto& [name, declared] : names) {
      if (name.starts_with(prefix) && name.find('.', prefix.size()) == name.npos &&
          only.value_or(declared.kind) == declared.kind) {
        sorted[name.substr(prefix.size())] = declared.span;
      }
    }
    for (const auto& [name, span] : sorted) add_member({name, span});
  }

  void add_word(const WordHelp& help) {
    add(std::string(help.word), help.kind(), help.example, help.description);
  }

  void add_words(WordUse use) {
    for (const WordHelp& help : word_help()) {
      if (help.use == use) add_word(help);
    }
  }

  void add_words(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words)
      add_word(*std::ranges::find(word_help(), word, &WordHelp::word));
  }

  void add_measures() {
    add_declared(knowledge_.names().measure_names);
    add_words(WordUse::Measure);
  }

  void add_tables() { add_declared(knowledge_.names().value_names, check::NameKind::Table); }

  void add_columns(int table) {
    if (table < 0) return;
    for (const Member& column : knowledge_.members_of(model_.tables[table].self->type))
      add_member(column);
  }

  void add_modules(std::string_view prefix) {
    for (const EmbeddedFile& file : library_files()) {
      add(std::string(prefix) + module_name(file), SymbolKind::Module, {},
          module_summary(file.text));
    }
  }

  void add_files(std::string_view typed) {
    namespace fs = std::filesystem;
    const std::string folder(typed.substr(0, typed.rfind('/') + 1));
    std::set<std::string> names;
    std::error_code problem;
    for (fs::directory_iterator entry(fs::path(source_.name()).parent_path() / folder / ".",
                                      problem);
         !problem && entry != fs::directory_iterator(); entry.increment(problem)) {
      const std::string name = entry->path().filename().string();
      std::error_code unreadable;
      if (name.starts_with('.') || fs::equivalent(entry->path(), source_.name(), unreadable))
        continue;
      if (entry->is_directory(unreadable)) {
        names.insert(name + "/");
      } else if (name.ends_with(".tare") == head_->is("import")) {
        names.insert(name);
      }
    }
    for (const std::string& name : names) add_text(folder + name, SymbolKind::File);
  }

  std::vector<DataColumn> table_data() const {
    const int table = site_.table();
    return table < 0 ? std::vector<DataColumn>{} : data_columns(knowledge_, model_.tables[table]);
  }

  // Each as a whole declaration, unless the line goes on.
  void add_headers() {
    const bool goes_on = at_[1].is(":", "=", "(");
    std::set<std::string> taken;
    if (site_.table() < 0) return;
    for (const Column& column : model_.tables[site_.table()].columns) {
      if (column.span.begin != at_->span.begin) taken.insert(column.name);
    }
    for (const DataColumn& column : table_data()) {
      if (column.declared || column.header.empty()) continue;
      const std::string name = init::claim_name(column.header, "column", taken);
      std::string line = name + ": " + likely_type(column);
      if (io::loose_name(name) != io::loose_name(column.header)) {
        line += " (from: " + init::literal(column.header) + ")";
      }
      const auto examples = std::span(column.cells).first(std::min<size_t>(3, column.cells.size()));
      add(name, SymbolKind::Header, line,
          fmt::format("The header `{}`{}{}", column.header, examples.empty() ? "" : ", above ",
                      fmt::join(examples, ", ")),
          goes_on ? name : line);
    }
  }

  void add_member_start() {
    if (head_->is("table")) {
      add_headers();
      add_words({"key", "param"});
    } else if (head_->is("unit")) {
      if (site_.table() < 0) return;
      for (const Column& column : model_.tables[site_.table()].columns) {
        const Token* set = find_outside_brackets(site_.open[0] + 1, at_, column.name);
        const bool is_set = set != nullptr && set[1].is("=");
        if (column.is_input() && !column.key && !is_set) add_member({column.name, column.span});
      }
    } else if (head_->is("fn")) {
      add_words({"let", "return"});
    } else if (site_.holds_statements(site_.open.size())) {
      std::ranges::for_each(site_.locals(), [&](const Member& local) { add_member(local); });
      if (head_->is("scenario")) {
        add_declared(knowledge_.names().value_names, check::NameKind::Param);
        add_tables();
      }
      add_words({"let", "if", "for"});
    } else if (site_.open.size() == 1) {
      add_words({"start", "step", "until", "end"});
    }
  }

  void add_after_dot() {
    const std::string before(at_[-2].spelling);
    if (head_->is("import")) return add_modules("");
    const Type type = site_.type_before(at_ - 2);
    if (!type.is_error()) {
      for (const Member& member : knowledge_.members_of(type)) add_member(member);
    } else if (knowledge_.names().modules.contains(before)) {
      add_declared(knowledge_.names().function_names, {}, before + ".");
    } else if (at_[-2].kind != TokenKind::Number) {
      // An input with no type may be a row of any table.
      for (int table = 0; table < std::ssize(model_.tables); ++table) add_columns(table);
    }
  }

  void add_in_type() {
    if (at_[-1].is("of") && at_[-2].is("row")) return add_tables();
    if (ends_value(at_ - 1)) {
      return at_[-1].is("list", "row", "one", "int", "dice") ? add_words({"of"})
                                                             : add_words({"per"});
    }
    if (at_[-1].is("of") && at_[-2].is("one")) return;
    const bool starts_type = at_[-1].is(":", "->", "(") || at_[-2].is("list");
    if (starts_type) add_words(WordUse::Type);
    add_measures();
    if (!at_[-1].is("per", "*")) add_words({"per"});
  }

  void add_keys(const Table& table) {
    if (table.keys.size() != 1 || !table.columns[table.keys[0]].type.is_textual()) return;
    for (const Unit& unit : table.units) add_text(unit.key, SymbolKind::Unit);
    const Column& key = table.columns[table.keys[0]];
    for (const DataColumn& column : data_columns(knowledge_, table)) {
      if (io::loose_name(column.header) != io::loose_name(key.header.value_or(key.name))) continue;
      for (const std::string& cell : column.cells) add_text(cell, SymbolKind::Unit);
    }
  }

  void add_expected() {
    const std::string_view option = site_.option();
    for (const OptionHelp& help : option_help()) {
      if (help.name != option || !help.belongs_to(site_.options_owner())) continue;
      for (const std::string& value : help.value_list()) {
        if (value.starts_with('"')) {
          add_text(value.substr(1, value.size() - 2), SymbolKind::Choice);
        } else if (!in_text_) {
          add_words({value});
        }
      }
    }
    if (option == "from") {
      for (const DataColumn& column : table_data()) {
        if (!column.header.empty()) add_text(column.header, SymbolKind::Header);
      }
    }
    const Type expected = expected_type(knowledge_, site_);
    const Type& item = check::innermost(expected);
    if (item.is(TypeKind::Row)) add_keys(model_.tables[item.table]);
    if (!item.is(TypeKind::Choice)) return;
    for (const std::string& choice : *item.names) add_text(choice, SymbolKind::Choice);
  }

  void add_values() {
    const std::vector<Member> locals = site_.locals();
    for (auto local = locals.rbegin(); local != locals.rend(); ++local) add_member(*local);
    add_columns(site_.self());
    if (site_.self() >= 0) add_words({"self"});
    if (head_->is("unit") && find_outside_brackets(head_, at_, "like") != nullptr)
      add_words({"base"});
    const Namespace& names = knowledge_.names();
    // A param's value is a constant.
    if (!head_->is("param")) {
      add_declared(names.value_names);
      add_declared(names.function_names);
      for (const EmbeddedFile& file : library_files()) {
        if (!names.modules.contains(module_name(file))) continue;
        add(module_name(file), SymbolKind::Module, {}, module_summary(file.text));
      }
    }
    for (const BuiltinHelp& help : builtin_help()) {
      add(help.name, SymbolKind::Builtin, help.signature, help.description);
    }
    add_words(WordUse::Value);
  }

  // Between a declaration's first word and its body. False where a formula belongs.
  bool add_in_heading() {
    const Token* before = at_ - 1;
    if (!site_.open.empty()) return head_->is("fn", "sim") && site_.open.back() == head_ + 2;
    if (head_->is("import")) {
      if (before == head_) add_modules("std.");
    } else if (head_->is("fit") && (before == head_ || before->is(","))) {
      add_declared(knowledge_.names().value_names, check::NameKind::Param);
      for (const RowParam& param : model_.row_params) add_member({param.name, param.span});
    } else if (head_->is("unit")) {
      if (before->is("in")) add_tables();
      if (before == head_ + 1) add_words({"in"});
      if (at_[-2].is("in")) add_words({"like"});
      if (before->is("like") && site_.table() >= 0) add_keys(model_.tables[site_.table()]);
    } else if (head_->is("table") && before == head_ + 1) {
      add_words({"from", "for"});
    } else {
      return before == head_ && !head_->is("show", "plot");
    }
    return true;
  }

  void add_for_word() {
    const Token* before = at_ - 1;
    if (at_ == head_) {
      if (at_->indent > 0 && ends_value(before)) add_words(WordUse::Operator);
      return add_words(WordUse::Declaration);
    }
    if (before->is(".")) return add_after_dot();
    if (site_.names_option()) {
      for (const OptionHelp& help : option_help()) {
        if (!help.belongs_to(site_.options_owner()) || site_.has_option(help.name)) continue;
        add(std::string(help.name), SymbolKind::Option, help.example, help.description,
            std::string(help.name) + (at_[1].is(":") ? "" : ": "));
      }
      return;
    }
    if (site_.starts_member()) {
      add_member_start();
      if (at_->indent == 0 && site_.open[0]->partner == nullptr) add_words(WordUse::Declaration);
      return;
    }
    if (site_.is_in_type()) return add_in_type();
    if (site_.is_after_number()) add_measures();
    if (head_->is("measure") || before->is("per", "for") || add_in_heading()) return;
    if (before == site_.member && before->is("key", "let", "param")) {
      if (before->is("key")) add_headers();
      return;
    }
    const bool follows_keyword = before == head_ || (before == site_.member && before->is("until"));
    const bool starts_case = site_.member == at_;
    if (ends_value(before) && !follows_keyword && !starts_case) {
      add_words(WordUse::Operator);
      return add_words({"not"});
    }
    if (before->is("except")) return add_words({"where"});
    if (before->is("not") && ends_value(before - 1)) add_words({"in"});
    add_expected();
    if (starts_case) return add_words({"else"});
    const std::string_view owner = site_.options_owner();
    if (owner.empty() || (items_.empty() && (owner == "show" || owner == "plot")) ||
        site_.option() == "where") {
      add_values();
    }
  }

  const Knowledge& knowledge_;
  const Model& model_;
  const Source& source_;
  const Site& site_;
  const Token* at_;
  const Token* head_;
  bool in_text_;
  std::vector<Completion> items_;
  std::set<std::pair<std::string, bool>> offered_;
};

}  // namespace

std::vector<Completion> offers_at(const Knowledge& knowledge, const Source& source,
                                  const Site& site, bool in_text, std::string_view typed) {
  return Completer(knowledge, source, site, in_text).run(typed);
}

}  // namespace tare::assist
