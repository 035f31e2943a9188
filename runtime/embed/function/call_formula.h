// A call of a rule file's `fn` as a formula from plain numbers to a plain number.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/model/model.h"

namespace tare {

struct CallFormula {
  Formula formula;
  std::vector<ExprPtr> variables;
};

// Throws `Error` if there is no such function, or if it takes or gives what is no number or bool.
CallFormula call_formula(const Model& model, std::string_view name);

}  // namespace tare
