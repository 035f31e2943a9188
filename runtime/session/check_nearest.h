// Finds the nearest value that would pass a failed `within` or `between`.
#pragma once

#include <optional>
#include <span>

#include "runtime/session/check_result.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {

// The `within` or `between` that is the whole condition; null if it is anything else.
ExprPtr range_test_of(ExprPtr condition);

// `operands` are the answers for the test's three. None if no value passes.
std::optional<Nearest> nearest_passing(const Model& model, const Expr& test,
                                       std::span<const Answer> operands);

}  // namespace tare
