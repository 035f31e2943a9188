// Compares what two versions of the rules declare.
#pragma once

#include <vector>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/diff.h"

namespace tare::diff {

// Whether a `let` is a value typed in, with nothing worked out from other names.
bool is_plain_value(const ExprPtr& formula);

std::vector<RuleChange> compare_rules(const Model& before, const Model& after);

}  // namespace tare::diff
