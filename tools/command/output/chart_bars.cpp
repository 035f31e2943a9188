// Draws bars and histograms on their side, so that each bar has room for its name and its number.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/analysis/plot/scale.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/chart_parts.h"

namespace tare::cli {
namespace {

constexpr auto kBarFills = std::to_array<std::string_view>({"█", "░", "▓", "▒"});
constexpr size_t kShortestBars = 8;

struct BarLine {
  std::string label;  // empty where it is that of the bar above
  size_t series = 0;
  double size = 0;
  std::string number;
};

std::string bar_lines(const plot::Chart& chart, std::span<const BarLine> bars, size_t width) {
  const bool names_series = chart.series.size() > 1 || !chart.color.label.empty();
  const std::string heading = axis_title(chart.x);
  size_t label_width = display_width(printable(heading));
  size_t series_width = display_width(printable(chart.color.label));
  size_t number_width = 0;
  const Interval shared = chart.y.range.value_or(Interval{});
  Interval range{std::min(shared.low, 0.0), std::max(shared.high, 0.0)};
  for (const BarLine& bar : bars) {
    label_width = std::max(label_width, widest({&bar.label, 1}));
    series_width = std::max(series_width, widest({&chart.series[bar.series].label, 1}));
    number_width = std::max(number_width, bar.number.size());
    range = {std::min(range.low, bar.size), std::max(range.high, bar.size)};
  }
  label_width = std::min(label_width, width / 3);
  series_width = std::min(series_width, width / 4);
  const auto names = [&](std::string_view label, std::string_view series) {
    return left_aligned(clipped(label, label_width), label_width + 2) +
           (names_series ? left_aligned(clipped(series, series_width), series_width + 2) : "");
  };
  const size_t taken = display_width(names("", "")) + number_width + 2;
  const auto room = static_cast<double>(std::max(width, taken + kShortestBars + 1) - taken - 1);
  // Halves, since the whole range may be too large for a number.
  const double half = (range.high / 2) - (range.low / 2);
  const auto length = [&](double size) -> size_t {
    return half == 0 ? 0 : std::lround(std::abs(size) / 2 / half * room);
  };

  const std::string top = names(heading, chart.color.label);
  std::string text = top + clipped(axis_title(chart.y), width - display_width(top)) + '\n';
  for (const BarLine& bar : bars) {
    const std::string fill = times(kBarFills[bar.series % kBarFills.size()], length(bar.size));
    text += fmt::format("{}{} {}│{}\n", names(bar.label, chart.series[bar.series].label),
                        right_aligned(bar.number, number_width),
                        right_aligned(bar.size < 0 ? fill : "", length(range.low)),
                        bar.size > 0 ? fill : "");
  }
  return text;
}

}  // namespace

std::string bars_text(const plot::Chart& chart, size_t width) {
  std::vector<BarLine> bars;
  for (size_t place = 0; place < chart.x.categories.size(); ++place) {
    std::string label = chart.x.categories[place];
    for (size_t series = 0; series < chart.series.size(); ++series) {
      for (const plot::Point& point : chart.series[series].points) {
        if (point.x != static_cast<double>(place)) continue;
        bars.push_back({label, series, point.y, show_value(point.y, chart.y.format, false)});
        label.clear();
      }
    }
  }
  return bar_lines(chart, bars, width);
}

std::string histogram_text(const plot::Chart& chart, size_t width) {
  const std::vector<std::string> edges = plot::edge_labels(chart.edges, chart.x.format);
  const size_t edge_width = widest(edges);
  std::vector<BarLine> bars;
  for (size_t bin = 0; bin + 1 < edges.size(); ++bin) {
    std::string label = fmt::format("{:>{}} to <{}", edges[bin], edge_width, edges[bin + 1]);
    for (size_t series = 0; series < chart.series.size(); ++series) {
      const int64_t count = chart.series[series].counts[bin];
      bars.push_back({label, series, static_cast<double>(count), with_commas(count)});
      label.clear();
    }
  }
  return bar_lines(chart, bars, width);
}

}  // namespace tare::cli
