// The routines that build lists and columns word by word.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void make_list(const Lane& lane);
void append(const Lane& lane);
void replace_tail(const Lane& lane);

}  // namespace tare::routines
