// Goes through every combination of some values, passing over those that cannot be better than the
// best.
#pragma once

#include "runtime/analysis/search/best/judge.h"

namespace tare::search {

// Whether it came to the end within `most_work`, which proves that the judge's best is the best of
// all. It does not begin unless every dial that matters has a step and few enough values.
bool exhaust_all(Judge& judge, double most_work);

// The same for the points that differ from the best in up to `dials` dials, each by a few strides.
void exhaust_neighbours(Judge& judge, size_t dials, double most_work);

}  // namespace tare::search
