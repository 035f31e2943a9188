// Charts, fits and explanations as the page's scripts draw them.
#pragma once

#include "runtime/analysis/explain/explain.h"
#include "runtime/analysis/plot/plot.h"
#include "runtime/session/fit_result.h"

namespace tare::page {

Record chart_drawing(const plot::Chart& chart);
Record fit_drawing(const FitResult& fit);
Record explanation_drawing(const Explanation& explanation);

}  // namespace tare::page
