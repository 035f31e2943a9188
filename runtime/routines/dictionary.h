// The routines that tell which items have the same key.
#pragma once

#include "runtime/routines/lane.h"

namespace tare::routines {

void make_dictionary(const Lane& lane);
void find_groups(RoutineContext& context, const RoutineBatch& batch);
void distinct(const Lane& lane);

}  // namespace tare::routines
