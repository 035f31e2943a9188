// Turns a sim's statements into formulas.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// One pair of braces of a sim. Each name stands for a formula of the state before the block, so
// plain lines need no order. Only what must be worked out at its own line is given a variable.
class Block {
 public:
  explicit Block(Context& context, const Scope* outer = nullptr)
      : scope{.outer = outer}, context_(context) {}

  // A variable for the value as it is at this line.
  ExprPtr hold(const ExprPtr& value);
  // Holds every name that draws, so that no later loop or branch has a part in its luck. Before a
  // change to a member, it also holds those that read one.
  void hold_names(bool before_write);
  // `memory` is a formula for what the groups hold from here on.
  void set_memory(const ExprPtr& memory);
  // Makes `turn` a loop, which it checks with the memory as each turn finds it.
  void change_members(const Clause& clause, const std::function<void(Block&)>& turn);
  // Those names' values, and the memory if asked.
  ExprPtr record_of(std::vector<std::string> names, bool with_memory) const;
  // The other way round.
  void take(const ExprPtr& record, bool with_memory);
  // The whole block, ending in that value.
  ExprPtr finish(const ExprPtr& result) const;

  Scope scope;

 private:
  Context& context_;
  std::vector<ExprPtr> held_;
  bool failed_ = false;
};

// The record of the state after `step`. `block` has taken it as it was before.
ExprPtr check_step(Context& context, const Function& function, const Scope& start,
                   const std::vector<std::string>& state, Block& block);

}  // namespace tare::check
