// The routines that gather items whose groups are known.
#pragma once

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

void list_members(const Lane& lane);
void fold_groups(const Lane& lane);
void running_folds(const Lane& lane);
void recall_total(const Lane& lane);
void keep_total(const Lane& lane);

}  // namespace tare::routines
