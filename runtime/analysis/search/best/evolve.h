// Looks far and wide, for answers that no short move leads towards.
#pragma once

#include "runtime/analysis/search/best/judge.h"

namespace tare::search {

// The best of its own trials. Each `attempt`, from 0, takes other chances, and goes further where
// no `range:` ends a dial.
Trial evolve(Judge& judge, int attempt, double most_work);

}  // namespace tare::search
