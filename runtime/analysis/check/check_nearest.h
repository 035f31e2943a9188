// Finds the nearest value that would pass a failed `within` or `between`.
#pragma once

#include <optional>
#include <span>

#include "runtime/analysis/check/check_result.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {

// The `within` or `between` that is the whole condition; null if it is anything else.
ExprPtr range_test_of(const Model& model, const ExprPtr& condition);
// The value, then the two ends of a `between`, or the allowance and target of a `within`.
std::vector<ExprPtr> range_formulas(const Expr& test);

// `operands` are the answers for its `range_formulas`. None if no value passes.
std::optional<Nearest> nearest_passing(const Model& model, const Expr& test,
                                       std::span<const Answer> operands);

}  // namespace tare
