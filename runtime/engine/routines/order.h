// The routines that find a place among ordered numbers.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void percentile(const Lane& lane);
void sorted_percentile(const Lane& lane);
void count_up_to(const Lane& lane);
void count_below(const Lane& lane);
void interpolate(RoutineContext& context, const RoutineBatch& batch);

}  // namespace tare::routines
