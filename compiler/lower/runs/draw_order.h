// Which parts of some formulas draw first, and what can be worked out once those have.
#pragma once

#include <set>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/model/expr.h"

namespace tare::plan {

using Draws = std::unordered_set<const Expr*>;

// Leaves out those that lie only inside `apart`.
void add_draws(const Expr& formula, Draws& draws, const Expr* apart = nullptr);

class DrawOrder {
 public:
  explicit DrawOrder(std::span<const ExprPtr> formulas);

  // The least parts that draw and are worked out whatever the luck, each after those that it needs.
  // A loop comes after whatever is drawn once for all of its turns.
  const std::vector<ExprPtr>& units() const { return units_; }
  // Whether none of its draws is reached but through it.
  bool is_apart(const Expr& unit) const;
  // The largest parts that those draws settle. Empty if one of them would be left in what remains.
  std::vector<ExprPtr> settled_by(const Draws& drawn);

 private:
  struct Mix {
    bool drawn = false;
    bool waiting = false;
    bool in_loop = false;
  };

  bool is_in_scope(const Expr& part) const;
  void add_units(const ExprPtr& part);
  void add_units_before_turns(const ExprPtr& part);
  void add_units_before_items(const ExprPtr& list);
  Mix mix_of(const Expr& part, const Draws& drawn);
  bool add_settled(const ExprPtr& part, const Draws& drawn, std::vector<ExprPtr>& settled);

  std::span<const ExprPtr> formulas_;
  std::set<const Expr*> in_scope_;
  std::vector<ExprPtr> units_;
  std::unordered_set<const Expr*> seen_;
  std::unordered_map<const Expr*, Mix> mixes_;
};

// Whether it is a total or the like over a comprehension that draws, which can go item by item.
bool can_go_by_turns(const Expr& aggregate);
// The same value, by way of a `Repeat`.
ExprPtr by_turns(const Expr& aggregate);

}  // namespace tare::plan
