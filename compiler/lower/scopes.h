// The variables that are bound, and in each one's scope the formulas already lowered there.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "compiler/lower/scalars.h"
#include "compiler/model/expr.h"

namespace tare::plan {

class Scopes {
  struct Scope;

 public:
  using Mark = Scope*;
  struct Memo {
    Scalars value;
    // Those that it was lowered under, if it made use of them.
    std::vector<Term> guards;
    bool used_guards = false;
  };

  Scopes() : current_(&scopes_.emplace_back()) {}
  Scopes(const Scopes&) = delete;

  // For all that follows.
  void bind(const Expr& variable, Scalars value);
  // Leaves only `self` bound. Each row has one such scope, so that its inlined columns are shared.
  void enter_row(const Expr& self, const Scalars& row);
  Mark mark() const { return current_; }
  void return_to(Mark mark) { current_ = mark; }
  void return_to_top() { current_ = &scopes_.front(); }

  // The innermost scope that binds one of the formula's variables.
  Mark home_of(const Expr& formula) const;
  static const Scalars& value_bound_in(Mark home) { return home->value; }
  // One that was lowered under the first of these guards, or null.
  static const Memo* recall(Mark home, const Expr& formula, const std::vector<Term>& guards);
  static const Memo& remember(Mark home, const Expr& formula, Memo memo);

 private:
  struct Scope {
    Scope* parent = nullptr;
    const Expr* variable = nullptr;
    Scalars value;
    std::unordered_multimap<const Expr*, Memo> memos;
  };

  std::deque<Scope> scopes_;
  Scope* current_;
  std::map<std::pair<const Expr*, Term>, Scope*> rows_;
};

}  // namespace tare::plan
