// Makes one chart of a plot's rows.
#pragma once

#include "runtime/analysis/plot/plot.h"
#include "runtime/analysis/plot/plotted_rows.h"

namespace tare::plot {

// `unread` rows of the table were never worked out.
Chart chart_of(const Model& model, const Plot& plot, PlottedRows rows, const Limits& limits,
               int64_t unread = 0);

}  // namespace tare::plot
