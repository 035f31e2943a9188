// Picks the parts of a condition whose values tell a designer why it failed.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/model/expr.h"

namespace tare {

struct CheckOperand {
  std::string name;
  ExprPtr value;
};

std::vector<CheckOperand> operands_of(const ExprPtr& condition);

// Numbers here are in base measures.
std::vector<double> numbers_written_in(const Expr& condition);

// With more decimals than usual where it would read the same as one of `others` that it is not.
std::string shown_apart(double number, const Type& type, std::span<const double> others);

}  // namespace tare
