// A checked rule file with the types that were seen in it, which every query starts from.
#pragma once

#include <map>
#include <unordered_map>

#include "compiler/check/names.h"
#include "grammar/parser/token_writer.h"
#include "tools/assist/assist.h"

namespace tare::assist {

struct SpanHash {
  size_t operator()(const Span& span) const {
    return std::hash<const Source*>{}(span.source) ^ (size_t{span.begin} * 31 + span.end);
  }
};

template <class T>
using BySpan = std::unordered_map<Span, T, SpanHash>;

// Something that a rule file declares.
struct Symbol {
  SymbolKind kind = SymbolKind::Local;
  std::string name;
  std::string doc;
  const syntax::Declaration* declaration = nullptr;
  const syntax::Binding* binding = nullptr;
  int table = -1;           // a column's, or a table's own number
  std::vector<Type> types;  // several for an input that is given different things
};

// One place where a name is written.
struct Mention {
  Span span;
  // Where its symbols are declared. None for what is built in or unknown.
  std::vector<Span> definitions;
  // What it would be if it were built in. For an option, `owner` says whose it is.
  SymbolKind role = SymbolKind::Keyword;
  std::string_view owner;
  // It was worked out from the words around it, since the parser could not read them.
  bool in_mistake = false;
};

struct Index {
  BySpan<Symbol> symbols;
  std::map<const Source*, std::vector<Mention>> mentions;  // in source order
};

// A column, or a member of a sim's run.
struct Member {
  std::string name;
  Span definition;
  Type type;
};

class Knowledge {
 public:
  Knowledge(const std::string& path, std::string_view text, FileAccess access);

  const Namespace& names() const { return *model->names; }
  const Source& root() const { return *model->files.front()->source; }
  bool is_library(const Source* source) const { return names().module_sources.contains(source); }
  // The root or import that the path leads to; null if there is none.
  const Source* source(const std::string& path) const;
  // Without repeats, and none after a mistake.
  std::span<const Type> types_at(Span span) const;
  // What may follow a dot after a value of this type.
  std::vector<Member> members_of(const Type& type) const;
  // Where that member of those types is declared. With no types, of any table or sim.
  std::vector<Span> member_definitions(std::span<const Type> types, const std::string& name) const;

  // These are made on first need.
  const Index& index() const;
  const parser::Lexed& tokens(const Source& source) const;

  FileAccess files;
  Diagnostics diagnostics;
  std::shared_ptr<const Model> model;

 private:
  BySpan<std::vector<Type>> types_;
  mutable std::optional<Index> index_;
  mutable check::ByName<const Source*> sources_;  // by identity
  mutable std::map<const Source*, parser::Lexed> tokens_;
};

Index build_index(const Knowledge& knowledge);
// With edges at both ends, even if the source is not text.
parser::Lexed tokens_of(const Source& source);
// Unless it is a mistake or is there already.
void add_type(std::vector<Type>& types, const Type& type);
// None or one.
std::vector<Span> declared_in(const check::ByName<check::Declared>& names, const std::string& name);

}  // namespace tare::assist
