// The trigonometric routines, which give the same bits on every processor and at every vector
// width.
#pragma once

#include "runtime/engine/core/engine.h"

namespace tare::routines {

// The most floats that this processor's vectors hold: 1, 2, 4 or 8.
int widest_maths_lanes();

// Runs `Sin`, `Cos` or `Atan2`, on vectors of `lanes` floats: a power of two up to the widest.
void run_maths(kernel::Routine routine, const RoutineBatch& batch, int lanes);

}  // namespace tare::routines
