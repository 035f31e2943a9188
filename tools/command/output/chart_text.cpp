// Puts a chart's title and notes around its body, and lines text up by the columns that it takes.
#include "tools/command/output/chart_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/utf8.h"
#include "support/text/wording.h"
#include "tools/command/output/chart_parts.h"

namespace tare::cli {
namespace {

constexpr size_t kNarrowestChart = 40;
constexpr size_t kChartInFile = 80;
constexpr size_t kWidestChart = 100;

std::string chart_body(const plot::Chart& chart, size_t width) {
  if (chart.series.empty() && chart.cells.empty()) return "";
  switch (chart.kind) {
    case PlotKind::Bar:
      return bars_text(chart, width);
    case PlotKind::Histogram:
      return histogram_text(chart, width);
    case PlotKind::Heatmap:
      return heatmap_text(chart, width);
    default:
      return points_text(chart, width);
  }
}

std::string without_trailing_spaces(std::string_view lines) {
  std::string text;
  for (const char byte : lines) {
    while (byte == '\n' && text.ends_with(' ')) text.pop_back();
    text += byte;
  }
  return text;
}

}  // namespace

std::string clipped(std::string_view text, size_t width) {
  std::string shown = printable(text);
  if (display_width(shown) <= width) return shown;
  size_t kept = 0;
  for (size_t end = 1; end < shown.size(); ++end) {
    if (utf8::is_continuation(shown[end])) continue;
    if (display_width(std::string_view(shown).substr(0, end)) >= width) break;
    kept = end;
  }
  return shown.substr(0, kept) + "…";
}

std::string left_aligned(std::string_view text, size_t width) {
  return std::string(text) + times(" ", width - std::min(width, display_width(text)));
}

std::string right_aligned(std::string_view text, size_t width) {
  return times(" ", width - std::min(width, display_width(text))) + std::string(text);
}

std::string times(std::string_view piece, size_t count) {
  std::string text;
  for (size_t at = 0; at < count; ++at) text += piece;
  return text;
}

size_t widest(std::span<const std::string> texts) {
  size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, display_width(printable(text)));
  return width;
}

std::string legend_lines(std::span<const std::string> entries, size_t width) {
  constexpr std::string_view kBetween = "   ";
  std::string text;
  size_t used = 0;
  for (const std::string& entry : entries) {
    const std::string shown = clipped(entry, width);
    const size_t needed = display_width(shown);
    if (used > 0) {
      const bool fits = used + kBetween.size() + needed <= width;
      text += fits ? kBetween : "\n";
      used = fits ? used + kBetween.size() : 0;
    }
    text += shown;
    used += needed;
  }
  return text.empty() ? text : text + '\n';
}

std::string axis_title(const plot::Axis& axis) {
  if (axis.format.measure.empty() || !axis.categories.empty()) return axis.label;
  return fmt::format("{} ({})", axis.label, axis.format.measure);
}

std::string chart_text(const plot::Chart& chart, Style style) {
  const size_t width =
      style.width == 0 ? kChartInFile : std::clamp(style.width, kNarrowestChart, kWidestChart);
  std::string text = style.paint(Tone::Strong, printable(chart.title)) + '\n';
  text += without_trailing_spaces(chart_body(chart, width));
  for (const std::string& note : chart.notes)
    text += style.paint(Tone::Faint, printable(note)) + '\n';
  return text;
}

}  // namespace tare::cli
