// The routines that sort a list.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void sort_numbers(const Lane& lane);
void sort_ints(const Lane& lane);
void sort_texts(const Lane& lane);
void make_bands(const Lane& lane);

}  // namespace tare::routines
