// Says why a fit has no answer.
#pragma once

#include "runtime/session/evaluator/fit_unknowns.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {

Diagnostic fit_failure(const Fit& fit, const FitUnknowns& unknowns, const fit::Solution& solution);
// The equations hold only if every unknown is 0.
Diagnostic fit_of_zeros(const Fit& fit, const FitUnknowns& unknowns);
// The loss cannot be worked out for this row.
Diagnostic unusable_row(const Fit& fit, const FitMiss& row);

}  // namespace tare
