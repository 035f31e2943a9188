// Cuts a sim into passages with few draws each, between which `outcomes` merges the states that
// agree.
#pragma once

#include <array>
#include <vector>

#include "compiler/model/expr.h"

namespace tare::plan {

struct Assignment {
  ExprPtr variable;
  ExprPtr value;
};

struct Passage {
  std::vector<Assignment> assignments;  // in order
  // It goes to `next[0]` where this holds, or is null. They are as in `kernel::Route`.
  ExprPtr condition;
  std::array<int, 2> next{};
  // If this is a fault, so is the run. It is the state or the result, where the passage leads to
  // one.
  ExprPtr must_be_sound;
};

struct Passages {
  std::vector<Passage> all;
  int first_of_step = 0;
};

Passages passages_of(const Expr& sim);

}  // namespace tare::plan
