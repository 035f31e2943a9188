// A chart drawn in characters, for a terminal or a file.
#pragma once

#include <string>

#include "runtime/analysis/plot/plot.h"
#include "tools/command/output/style.h"

namespace tare::cli {

// As much as characters can show.
inline constexpr plot::Limits kTerminalCharts = {
    .points = 2000, .bars = 40, .categories = 30, .colors = 8, .bins = 15};

// Where there is no terminal, it is at most 80 columns wide.
std::string chart_text(const plot::Chart& chart, Style style);

}  // namespace tare::cli
