// Checks a rule file, keeping the types seen, and looks up what rows and runs hold.
#include "tools/assist/knowledge.h"

#include <algorithm>
#include <filesystem>

#include "compiler/check/types.h"
#include "grammar/parser/lexer.h"
#include "runtime/session/check_text.h"
#include "support/platform/paths.h"

namespace tare::assist {
namespace {

// What a run of the sim holds, without `steps`: as `trace` gives it, or with its `end`.
std::vector<syntax::Name> run_members(const syntax::Sim& sim, bool ended) {
  std::vector<syntax::Name> members;
  for (const syntax::State& state : sim.start) {
    if (!ended || !state.is_group()) members.push_back(state.binding.name);
  }
  if (!ended) return members;
  for (const syntax::Binding& member : sim.end) members.push_back(member.name);
  return members;
}

// Those of its `for`s, then those that change.
std::vector<syntax::Name> field_names(const syntax::State& group) {
  std::vector<syntax::Name> fields;
  for (const syntax::Clause& clause : group.clauses) fields.push_back(clause.variable);
  for (const syntax::Binding& field : group.fields) fields.push_back(field.name);
  return fields;
}

}  // namespace

void add_type(std::vector<Type>& types, const Type& type) {
  const auto same = [&](const Type& known) { return same_values(known, type); };
  if (!type.is_error() && std::ranges::none_of(types, same)) types.push_back(type);
}

std::vector<Span> declared_in(const check::ByName<check::Declared>& names,
                              const std::string& name) {
  const auto found = names.find(name);
  if (found == names.end()) return {};
  return {found->second.span};
}

std::string identity_of(const std::string& path) {
  std::error_code problem;
  const std::filesystem::path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, problem), problem);
  return problem ? path : path_text(whole);
}

parser::Lexed tokens_of(const Source& source) {
  parser::Mistakes ignored;
  if (auto lexed = parser::lex(source, ignored)) return std::move(*lexed);
  return {.tokens = std::vector<parser::Token>(2 * parser::kEdgeTokens)};
}

Knowledge::Knowledge(const std::string& path, std::string_view text, FileAccess access)
    : files(std::move(access)) {
  model = check_text(path, text, files, diagnostics,
                     [&](Span span, const Type& type) { add_type(types_[span], type); });
}

const Source* Knowledge::source(const std::string& path) const {
  if (path == root().name()) return &root();
  if (sources_.empty()) {
    for (const auto& file : model->files) {
      const Source* one = file->source.get();
      if (!is_library(one)) sources_.emplace(identity_of(one->name()), one);
    }
  }
  const auto found = sources_.find(identity_of(path));
  return found == sources_.end() ? nullptr : found->second;
}

std::span<const Type> Knowledge::types_at(Span span) const {
  const auto found = types_.find(span);
  return found == types_.end() ? std::span<const Type>{} : found->second;
}

std::vector<Member> Knowledge::members_of(const Type& type) const {
  const Type& holder = check::innermost(type);
  std::vector<Member> members;
  if (holder.is(TypeKind::Row)) {
    const auto& tables = model->tables;
    const bool is_twin = tables[holder.table].origin == Origin::Unfiltered;
    const Table& table = is_twin ? *std::ranges::find(tables, holder.table, &Table::unfiltered)
                                 : tables[holder.table];
    for (const Column& column : table.columns) {
      members.push_back({column.name, column.span, column.type});
    }
  }
  if (!holder.is(TypeKind::Record)) return members;
  std::vector<std::string> held = *holder.names;
  std::vector<Type> types = *holder.parts;
  if (holder.is_member()) {
    const Type& changing = holder.address();
    held.resize(holder.fixed_fields());
    types.resize(held.size());
    held.insert(held.end(), changing.names->begin(), changing.names->end() - 1);
    types.insert(types.end(), changing.parts->begin(), changing.parts->end());
  }
  const bool is_run = !holder.is_member() && held.back() == "steps";
  if (is_run) held.pop_back();
  const auto add_if_same = [&](const std::vector<syntax::Name>& own) {
    if (!std::ranges::equal(own, held, {}, &syntax::Name::text)) return false;
    for (size_t at = 0; at < own.size(); ++at)
      members.push_back({own[at].text, own[at].span, types[at]});
    return true;
  };
  for (const check::Function& function : names().functions) {
    if (function.sim == nullptr) continue;
    if (is_run && !add_if_same(run_members(*function.sim, true)))
      add_if_same(run_members(*function.sim, false));
    for (const syntax::State& state : function.sim->start) {
      if (!is_run && (!holder.is_member() || holder.group_name() == state.binding.name.text))
        add_if_same(field_names(state));
    }
  }
  if (is_run) members.push_back({"steps", {}, types.back()});
  return members;
}

std::vector<Span> Knowledge::member_definitions(std::span<const Type> types,
                                                const std::string& name) const {
  std::vector<Span> found;
  const auto add = [&](const std::string& candidate, Span span) {
    if (candidate == name && span && std::ranges::count(found, span) == 0) found.push_back(span);
  };
  const auto add_column = [&](int table) {
    const int column = names().tables[table].column(name);
    if (column >= 0) add(name, (*model)[{table, column}].span);
  };
  for (const Type& type : types) {
    const Type& holder = check::innermost(type);
    if (holder.is(TypeKind::Row)) {
      add_column(holder.table);
    } else {
      for (const Member& member : members_of(holder)) add(member.name, member.definition);
    }
  }
  if (!types.empty()) return found;
  for (int table = 0; table < std::ssize(model->tables); ++table) add_column(table);
  for (const check::Function& function : names().functions) {
    if (function.sim == nullptr) continue;
    for (const syntax::Name& member : run_members(*function.sim, true))
      add(member.text, member.span);
    for (const syntax::State& state : function.sim->start) {
      for (const syntax::Name& field : field_names(state)) add(field.text, field.span);
    }
  }
  return found;
}

const Index& Knowledge::index() const {
  if (!index_) index_ = build_index(*this);
  return *index_;
}

const parser::Lexed& Knowledge::tokens(const Source& source) const {
  const auto known = tokens_.find(&source);
  if (known != tokens_.end()) return known->second;
  return tokens_.emplace(&source, tokens_of(source)).first->second;
}

}  // namespace tare::assist
