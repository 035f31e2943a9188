// Finds what holds for every number of an input, so that kernels can skip tests that cannot fail.
#pragma once

#include <span>

#include "compiler/terms/bounds.h"
#include "support/platform/workers.h"

namespace tare {

// The bounds are loose, so that a what-if seldom breaks them. `missing` may be null.
plan::Bounds bounds_of_cells(std::span<const double> numbers, const uint8_t* missing,
                             Workers& workers);

// All that is assumed of a knob that is on the move: that it is far from infinite and not
// negative, as far as it is so now.
plan::Bounds bounds_of_knob(double value);
// A fit moves its params without planning again, so they may take either sign.
inline plan::Bounds bounds_of_fitted() { return bounds_of_knob(-1); }

}  // namespace tare
