// Picks the parts of a condition whose values tell a designer why it failed.
#pragma once

#include <string>
#include <vector>

#include "compiler/model/expr.h"

namespace tare {

struct CheckOperand {
  std::string name;
  ExprPtr value;
};

std::vector<CheckOperand> operands_of(const ExprPtr& condition);

}  // namespace tare
