// The routines that choose among items by their weights.
#pragma once

#include <optional>

#include "runtime/engine/routines/lane.h"

namespace tare::routines {

// Nothing if no item can be picked: a weight is negative, or the total is 0 or infinite.
std::optional<double> total_weight(std::span<const double> weights);

void running_weights(const Lane& lane);
void pick_position(const Lane& lane);
void weighted_percentile(const Lane& lane);

}  // namespace tare::routines
