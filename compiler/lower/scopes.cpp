// Scopes form a tree and are never freed, so a memo stays valid for as long as its variables do.
#include "compiler/lower/scopes.h"

#include <algorithm>

namespace tare::plan {

void Scopes::bind(const Expr& variable, Scalars value) {
  current_ = &scopes_.emplace_back(Scope{current_, &variable, std::move(value)});
}

void Scopes::enter_row(const Expr& self, const Scalars& row) {
  Scope*& scope = rows_[{&self, row.only()}];
  if (scope == nullptr) {
    return_to_top();
    bind(self, row);
    scope = current_;
  }
  current_ = scope;
}

Scopes::Mark Scopes::home_of(const Expr& formula) const {
  Scope* home = current_;
  while (home->parent != nullptr &&
         !std::ranges::binary_search(formula.free_variables, home->variable)) {
    home = home->parent;
  }
  return home;
}

const Scopes::Memo* Scopes::recall(Mark home, const Expr& formula,
                                   const std::vector<Term>& guards) {
  const auto [first, last] = home->memos.equal_range(&formula);
  for (auto known = first; known != last; ++known) {
    const std::vector<Term>& needed = known->second.guards;
    if (std::ranges::mismatch(needed, guards).in1 == needed.end()) return &known->second;
  }
  return nullptr;
}

const Scopes::Memo& Scopes::remember(Mark home, const Expr& formula, Memo memo) {
  return home->memos.emplace(&formula, std::move(memo))->second;
}

}  // namespace tare::plan
