// The routines that take any dice, plain or not.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void dice_at_least(const Lane& lane);
void dice_percentile(const Lane& lane);
void dice_summary(const Lane& lane);
void add_dice(const Lane& lane);
void count_successes(const Lane& lane);
void roll_dice(const Lane& lane);

}  // namespace tare::routines
