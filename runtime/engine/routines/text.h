// The routines that put texts together and take them apart.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void concatenate(const Lane& lane);
void join(const Lane& lane);
void split(const Lane& lane);
void numbers(const Lane& lane);

}  // namespace tare::routines
