// Keeps lists of a sim's runs, which are never stored, to the places that can go through them.
#pragma once

#include "compiler/check/builtins.h"

namespace tare::check {

Diagnostic misplaced_runs(const Operand& runs);
Diagnostic runs_inside_sim(Span span);
// Gives a failed operand after reporting a list of runs.
Operand without_runs(Context& context, const Operand& operand);
// False after reporting a list of runs that the function cannot take.
bool accepts_any_runs(const Call& call);

}  // namespace tare::check
