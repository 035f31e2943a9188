// Picks the columns that play a part: the key, and the stats that are worth a first look.
#pragma once

#include <vector>

#include "runtime/analysis/init/draft.h"

namespace tare::init {

// Marks one column, or else two, whose cells are never blank and never repeat; or none.
void choose_key(Draft& draft);

// The columns of amounts whose median is above 0, the most telling first.
std::vector<const DraftColumn*> ranked_stats(const Draft& draft);

// How many times the column's median is far enough out that only a few rows are beyond it.
int outlier_factor(const DraftColumn& stat, const Draft& draft);

}  // namespace tare::init
