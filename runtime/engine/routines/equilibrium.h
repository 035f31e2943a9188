// The maximum-entropy Nash equilibrium of a symmetric zero-sum game.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void equilibrium(const Lane& lane);
void equilibrium_bounds(const Lane& lane);

}  // namespace tare::routines
