// The names that a model's files declare, in their three namespaces.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/model/model.h"

namespace tare {
namespace check {

template <class T>
using ByName = std::unordered_map<std::string, T>;

enum class NameKind : uint8_t { Measure, Function, Param, Let, Table };

struct Declared {
  NameKind kind = NameKind::Let;
  int index = 0;
  Span span;
};

struct SizedMeasure {
  Measure measure;
  Ratio size;
};

// A `fn` or a `sim`.
struct Function {
  syntax::Name name;
  // Both are null if it could not be read.
  const syntax::Function* syntax = nullptr;
  const syntax::Sim* sim = nullptr;
  std::vector<std::optional<Type>> parameters;
  std::unordered_map<const syntax::Binding*, Type>
      locals;  // the names inside it that declare a type
  std::optional<Type> result;
  int64_t step_limit = 0;
  // Its body has no mistake of its own, so it can be inlined.
  bool sound = false;

  bool is_readable() const { return syntax != nullptr || sim != nullptr; }
  const std::vector<syntax::Binding>& inputs() const {
    return sim != nullptr ? sim->parameters : syntax->parameters;
  }
};

struct TableNames {
  ByName<int> columns;
  // A syntax mistake may have hidden some columns.
  bool incomplete = false;

  // -1 if there is none.
  int column(const std::string& name) const {
    const auto found = columns.find(name);
    return found == columns.end() ? -1 : found->second;
  }
};

}  // namespace check

struct Namespace {
  check::ByName<check::Declared> measure_names;
  check::ByName<check::Declared> function_names;
  check::ByName<check::Declared> value_names;
  // Their functions are declared as "combat.dps".
  std::unordered_set<std::string> modules;
  // A module's own formulas see its functions and the built-in names, and none of a rule file's.
  std::unordered_map<const Source*, std::string> module_sources;

  std::vector<std::optional<check::SizedMeasure>> measures;  // nothing after a mistake
  std::vector<check::Function> functions;
  std::vector<check::TableNames> tables;
  // An import could not be read, so any unknown name may be one of its.
  bool incomplete = false;
};

}  // namespace tare
