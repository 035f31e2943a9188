// Charts, fits and explanations as the page's scripts draw them.
#pragma once

#include "runtime/eval/fit_result.h"
#include "runtime/explain/explain.h"
#include "runtime/plot/plot.h"

namespace tare::page {

Record chart_drawing(const plot::Chart& chart);
Record fit_drawing(const FitResult& fit);
Record explanation_drawing(const Explanation& explanation);

}  // namespace tare::page
