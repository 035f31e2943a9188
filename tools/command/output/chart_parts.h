// The body of each kind of chart, and the pieces of text that they share.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/analysis/plot/plot.h"

namespace tare::cli {

// Each takes a chart that has something to draw, and the columns that it may fill.
std::string points_text(const plot::Chart& chart, size_t width);
std::string bars_text(const plot::Chart& chart, size_t width);
std::string histogram_text(const plot::Chart& chart, size_t width);
std::string heatmap_text(const plot::Chart& chart, size_t width);

// Printable, and cut short with "…" if it is wider than `width`.
std::string clipped(std::string_view text, size_t width);
std::string left_aligned(std::string_view text, size_t width);
std::string right_aligned(std::string_view text, size_t width);
std::string times(std::string_view piece, size_t count);
size_t widest(std::span<const std::string> texts);
// As many entries on a line as fit.
std::string legend_lines(std::span<const std::string> entries, size_t width);
// "cost (gold)"
std::string axis_title(const plot::Axis& axis);

}  // namespace tare::cli
