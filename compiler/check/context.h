// What the checking of one definition can see, and how it reports mistakes.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "compiler/check/names.h"
#include "compiler/check/type_observer.h"
#include "compiler/model/build.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::check {

// A formula and the text that stands for it here. For a variable or a function's input, that is
// not where the formula was written.
struct Operand {
  ExprPtr value;
  Span span;

  const Type& type() const { return value->type; }
  bool is(TypeKind kind) const { return value->type.is(kind); }
  bool failed() const { return value->type.is_error(); }
  // Its text, short enough for a message.
  std::string quoted() const;
  // The same, in parentheses if an operator beside it would otherwise take a part of it.
  std::string grouped() const;
};
using Operands = std::vector<Operand>;

// Stands for a mistake that was already reported.
ExprPtr failure();
bool any_failed(std::span<const Operand> operands);
std::vector<ExprPtr> values_of(std::span<const Operand> operands);
// A copy that faults will quote as `span`. Not for a variable, which is known by its address.
ExprPtr located(const ExprPtr& value, Span span, std::string name = {});

// The value, shown in faults under a name.
ExprPtr named(std::string name, ExprPtr value, Span span);

// Something that is checked when it is first needed, since order in a file means nothing.
struct Part {
  enum class Kind : uint8_t { Measure, Function, Let, Column, Rows };
  Kind kind = Kind::Let;
  int index = 0;  // of the table, for a column or rows
  int column = 0;

  auto operator<=>(const Part&) const = default;
};

// One run of the checker.
struct Session {
  const Model& model;
  const Namespace& names;
  Diagnostics& diagnostics;
  // Checks a part unless that is done; false if it cannot be. Empty once the model is finished.
  std::function<bool(Part, Span use)> finish;
  std::set<std::tuple<const Source*, uint32_t, uint32_t>> blamed_in_calls;
  int depth = 0;
  TypeObserver observer;

  void observe(Span span, const Type& type) const {
    if (observer) observer(span, type);
  }
};

// The names of one level of a formula. What it lacks is looked for in `outer`.
struct Scope {
  const Scope* outer = nullptr;
  ByName<ExprPtr> locals;
  ExprPtr self;
  // In a `unit` with `like`: gives `base.column`.
  std::function<ExprPtr(const syntax::Name& column, Span whole)> base;

  ExprPtr local(const std::string& name) const;
  const Scope& outermost() const { return outer != nullptr ? outer->outermost() : *this; }
};

// What leads to a draw, as a hash that no edit elsewhere in the file changes.
class Place {
 public:
  // The place of the next call, draw or assignment of that name within this one.
  Place next(const std::string& name);
  uint64_t hash() const { return hash_; }

 private:
  uint64_t hash_ = 0xCBF29CE484222325;
  ByName<int> seen_;
};

// What a draw depends on, while a sim is being checked.
struct DrawSites {
  ExprPtr trial;
  ExprPtr step;
  std::vector<ExprPtr> positions;
  Place place;
  bool exact = false;
  int64_t draws = 0;
  // What changes in its groups, as it stands, and a member of each.
  ExprPtr memory;
  std::vector<Type> groups;
};

struct Context {
  explicit Context(Session& of) : session(of), model(of.model), names(of.names) {}

  // Reports the mistake and gives `failure()`.
  ExprPtr fail(Diagnostic diagnostic);
  bool need(Part part, Span use);
  // Each such search reads every name, and nobody reads far down a list of mistakes.
  bool searches_for_help() const;
  // Adds the nearest of the candidates as the help and the fix, or else `otherwise` as the help.
  Diagnostic with_nearest(Diagnostic diagnostic, const syntax::Name& typed,
                          const std::function<std::vector<std::string>()>& candidates,
                          std::string otherwise = {}) const;

  Session& session;
  const Model& model;
  const Namespace& names;
  bool failed = false;

  // If not empty, what is being checked ("an option"), which may use none of the file's values.
  std::string fixed;
  // A function is being checked by itself, so its calls are not inlined.
  bool checks_alone = false;
  // What the whole formula must give, so that a help can mend the whole line.
  struct Goal {
    std::string name;
    Measure measure;
    Span formula;
  };
  std::optional<Goal> goal;

  std::vector<Span> calls;
  std::map<std::pair<int, std::vector<ExprPtr>>, ExprPtr> inlined_calls;
  size_t written_size = 0;
  int loops = 0;
  std::map<ExprPtr, ExprPtr> sources;  // the list of each `for`'s variable
  DrawSites* draw_sites = nullptr;     // null outside a sim
};

// While it lives, draws lie within the next call or assignment of that name.
class WithinPlace {
 public:
  WithinPlace(Context& context, const std::string& name);
  ~WithinPlace();
  WithinPlace(const WithinPlace&) = delete;
  WithinPlace& operator=(const WithinPlace&) = delete;

 private:
  DrawSites* draw_sites_;
  Place outer_;
};

Diagnostic chain_too_long(Span span);
Diagnostic repeated(const syntax::Name& name, Span first, std::string_view verb = "declared");

template <class Map>
void add_names(std::vector<std::string>& names, const Map& map) {
  for (const auto& entry : map) names.emplace_back(entry.first);
}

}  // namespace tare::check
