// What goes into a question about a formula, and what comes out, in the engines' own words.
#pragma once

#include <vector>

#include "compiler/model/expr.h"
#include "runtime/engine/storage/words.h"

namespace tare {

struct Binding {
  ExprPtr variable;
  std::vector<Word> words;
};
using Bindings = std::vector<Binding>;

// `words` are those of each variable in turn.
Bindings bindings_of(const std::vector<ExprPtr>& variables, const Word* words);

// The lists that it points to last until the same question is asked again, or a knob is set.
struct Answer {
  std::vector<Word> words;
  bool fault = false;
};

// A formula that is a fault exactly when this one is, and needs no list in memory.
ExprPtr fault_test(const ExprPtr& formula);

}  // namespace tare
