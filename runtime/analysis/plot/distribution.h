// The picture of how likely each value of dice or of runs is.
#pragma once

#include "runtime/analysis/plot/plot.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::plot {

// Bars, of a plot that has a `distribution`. Throws `Error` for a fault.
Chart distribution_chart(Inquiry& inquiry, const Plot& plot, const Limits& limits);

}  // namespace tare::plot
