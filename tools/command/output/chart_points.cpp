// Draws a scatter or a line on a canvas of characters.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>

#include "runtime/analysis/plot/scale.h"
#include "support/text/wording.h"
#include "tools/command/output/chart_parts.h"

namespace tare::cli {
namespace {

constexpr std::string_view kMarkers = "ox+#@%&=ABCDEFGHIJKLMNPQRSTUVWYZ";
constexpr std::string_view kSharedMarker = "*";
constexpr std::string_view kLineDot = "·";
constexpr std::string_view kShade = "░";
constexpr size_t kCanvasRows = 12;
constexpr size_t kMostTicksUp = 6;
constexpr size_t kColumnsPerTick = 9;
constexpr size_t kMostNamedPoints = 12;
constexpr size_t kWidestPointName = 16;

std::string marker_of(size_t series) { return {kMarkers[series % kMarkers.size()]}; }

plot::Scale scale_along(const plot::Chart& chart, const plot::Axis& axis, size_t most) {
  const Interval range = extent(chart, axis).value_or(Interval{1, 1});
  if (axis.logarithmic) return plot::Scale::logarithmic(range, most);
  bool whole = !axis.format.percent;
  for (const plot::Series& series : chart.series) {
    for (const plot::Point& point : series.points) {
      const double value = &axis == &chart.x ? point.x : point.y;
      whole = whole && value == std::floor(value);
    }
  }
  return {range, most, whole};
}

class PointCanvas {
 public:
  PointCanvas(const plot::Chart& chart, size_t width)
      : chart_(chart),
        width_(width),
        up_(scale_along(chart, chart.y, kMostTicksUp)),
        up_labels_(up_.labels(chart.y.format)),
        margin_(widest(up_labels_) + 1),
        across_(scale_along(chart, chart.x, (width - margin_) / kColumnsPerTick)),
        rows_per_step_(std::max<size_t>(kCanvasRows / up_.steps(), 2)) {
    const size_t room = width - margin_ - 1;
    if (chart.x.categories.empty()) {
      across_labels_ = across_.labels(chart.x.format);
      const size_t spare =
          std::max(across_labels_.back().size() / 2, names_points() ? width / 7 : 0);
      columns_per_step_ = std::max<size_t>((room - 1 - spare) / across_.steps(), 1);
    } else {
      across_labels_ = chart.x.categories;
      columns_per_step_ = std::max<size_t>(room / across_labels_.size(), 1);
      first_tick_ = columns_per_step_ / 2;
    }
    cells_.assign((rows_per_step_ * up_.steps()) + 1,
                  std::vector<std::string>(std::max(room, across_labels_.size()), " "));
  }

  std::string draw() {
    for (const plot::Series& series : chart_.series) shade(series.band);
    if (chart_.kind == PlotKind::Line)
      std::ranges::for_each(chart_.series, [&](const auto& series) { join(series); });
    mark_points();
    if (names_points()) name_points();
    std::string text = clipped(axis_title(chart_.y), width_) + '\n';
    for (size_t row = cells_.size(); row-- > 0;) {
      const bool is_tick = row % rows_per_step_ == 0;
      text += right_aligned(is_tick ? up_labels_[row / rows_per_step_] : "", margin_ - 1);
      text += is_tick ? " ┤" : " │";
      for (const std::string& cell : cells_[row]) text += cell;
      text += '\n';
    }
    return text + bottom_axis() + legend();
  }

 private:
  struct Spot {
    ptrdiff_t column = 0;
    ptrdiff_t row = 0;  // from the bottom

    auto operator<=>(const Spot&) const = default;
  };

  Spot spot_of(const plot::Point& point) const {
    const double steps = chart_.x.categories.empty() ? across_.place(point.x) : point.x;
    const ptrdiff_t column = std::lround(steps * static_cast<double>(columns_per_step_)) +
                             static_cast<ptrdiff_t>(first_tick_);
    const ptrdiff_t row = std::lround(up_.place(point.y) * static_cast<double>(rows_per_step_));
    return {std::clamp(column, ptrdiff_t{0}, std::ssize(cells_.front()) - 1),
            std::clamp(row, ptrdiff_t{0}, std::ssize(cells_) - 1)};
  }

  void shade(const std::vector<plot::BandPoint>& band) {
    for (size_t at = 0; at < band.size(); ++at) {
      const plot::BandPoint& from = band[at];
      const plot::BandPoint& to = band[std::min(at + 1, band.size() - 1)];
      const ptrdiff_t first = spot_of({from.x, from.y.low}).column;
      const ptrdiff_t columns = spot_of({to.x, to.y.low}).column - first;
      for (ptrdiff_t column = 0; column <= columns; ++column) {
        const auto row_of = [&](double Interval::* edge) {
          const ptrdiff_t start = spot_of({from.x, from.y.*edge}).row;
          const ptrdiff_t rise = spot_of({to.x, to.y.*edge}).row - start;
          return start + std::lround(static_cast<double>(rise * column) /
                                     static_cast<double>(std::max(columns, ptrdiff_t{1})));
        };
        for (ptrdiff_t row = row_of(&Interval::low); row <= row_of(&Interval::high); ++row)
          cells_[row][first + column] = kShade;
      }
    }
  }

  void join(const plot::Series& series) {
    for (size_t at = 1; at < series.points.size(); ++at) {
      const Spot from = spot_of(series.points[at - 1]);
      const Spot to = spot_of(series.points[at]);
      const ptrdiff_t steps =
          std::max(std::abs(to.column - from.column), std::abs(to.row - from.row));
      for (ptrdiff_t step = 1; step < steps; ++step) {
        const auto between = [&](ptrdiff_t first, ptrdiff_t last) {
          return first + std::lround(static_cast<double>((last - first) * step) /
                                     static_cast<double>(steps));
        };
        cells_[between(from.row, to.row)][between(from.column, to.column)] = kLineDot;
      }
    }
  }

  void mark_points() {
    for (size_t series = 0; series < chart_.series.size(); ++series) {
      const std::string marker = marker_of(series);
      for (const plot::Point& point : chart_.series[series].points) {
        const Spot spot = spot_of(point);
        std::string& cell = cells_[spot.row][spot.column];
        const bool is_shared = cell != " " && cell != kLineDot && cell != kShade && cell != marker;
        cell = is_shared ? std::string(kSharedMarker) : marker;
        any_shared_ |= is_shared;
      }
    }
  }

  bool names_points() const {
    size_t count = 0;
    for (const plot::Series& series : chart_.series) count += series.points.size();
    return chart_.kind == PlotKind::Scatter && count <= kMostNamedPoints;
  }

  // A few points are each named, where there is room beside them.
  void name_points() {
    std::map<Spot, std::vector<std::string>> names;
    for (const plot::Series& series : chart_.series) {
      for (const plot::Point& point : series.points) {
        std::vector<std::string>& here = names[spot_of(point)];
        const std::string name =
            clipped(point.name.empty() ? point.key : point.name, kWidestPointName);
        if (std::ranges::find(here, name) == here.end()) here.push_back(name);
      }
    }
    for (const auto& [spot, here] : names) {
      std::string text = here.front();
      for (size_t at = 1; at < here.size(); ++at) text += ", " + here[at];
      const auto size = static_cast<ptrdiff_t>(display_width(text));
      if (!write(text, spot.row, spot.column + 2, 1, 2))
        write(text, spot.row, spot.column - 1 - size, 2, 1);
    }
  }

  // Only with that much space before and after it, so that it is clear which point is meant.
  bool write(const std::string& text, ptrdiff_t row, ptrdiff_t column, ptrdiff_t before,
             ptrdiff_t after) {
    std::vector<std::string>& line = cells_[row];
    const ptrdiff_t end = column + static_cast<ptrdiff_t>(display_width(text));
    if (column < 0 || end == column || end > std::ssize(line)) return false;
    const auto first = line.begin() + std::max(column - before, ptrdiff_t{0});
    const auto last = line.begin() + std::min(end + after, std::ssize(line));
    if (!std::all_of(first, last, [](const std::string& cell) { return cell == " "; }))
      return false;
    std::fill(line.begin() + column, line.begin() + end, "");
    line[column] = text;
    return true;
  }

  // Categories that do not fit under their ticks are numbered, and the legend names them.
  bool numbers_categories() const {
    return !chart_.x.categories.empty() && widest(across_labels_) >= columns_per_step_;
  }

  std::string bottom_axis() const {
    std::string rule = times(" ", margin_) + "└" + times("─", first_tick_) + "┬";
    std::string labels;
    for (size_t tick = 0; tick < across_labels_.size(); ++tick) {
      if (tick > 0) rule += times("─", columns_per_step_ - 1) + "┬";
      const std::string label =
          numbers_categories() ? std::to_string(tick + 1) : printable(across_labels_[tick]);
      const size_t middle = margin_ + 1 + first_tick_ + (tick * columns_per_step_);
      const size_t start = middle - std::min(middle, display_width(label) / 2);
      if (tick == 0 || start > display_width(labels)) labels = left_aligned(labels, start) + label;
    }
    rule += times("─", first_tick_ > 0 ? first_tick_ - 1 : 0);
    const std::string title = clipped(axis_title(chart_.x), width_);
    return fmt::format("{}\n{}\n{}\n", rule, labels, right_aligned(title, display_width(rule)));
  }

  std::string legend() const {
    std::vector<std::string> numbered;
    for (size_t at = 0; numbers_categories() && at < across_labels_.size(); ++at)
      numbered.push_back(fmt::format("{}={}", at + 1, across_labels_[at]));
    std::vector<std::string> entries;
    if (!chart_.color.label.empty()) entries.push_back(chart_.color.label + ":");
    for (size_t series = 0; series < chart_.series.size(); ++series) {
      if (!chart_.series[series].label.empty() || chart_.series.size() > 1)
        entries.push_back(fmt::format("{} {}", marker_of(series), chart_.series[series].label));
    }
    if (any_shared_) entries.push_back(fmt::format("{} more than one of these", kSharedMarker));
    return legend_lines(numbered, width_) + legend_lines(entries, width_);
  }

  const plot::Chart& chart_;
  size_t width_;
  plot::Scale up_;
  std::vector<std::string> up_labels_;
  size_t margin_;
  plot::Scale across_;
  size_t rows_per_step_;
  std::vector<std::string> across_labels_;
  size_t columns_per_step_ = 1;
  size_t first_tick_ = 0;
  // Text that takes several columns is all in the first, and the others are empty.
  std::vector<std::vector<std::string>> cells_;
  bool any_shared_ = false;
};

}  // namespace

std::string points_text(const plot::Chart& chart, size_t width) {
  return PointCanvas(chart, width).draw();
}

}  // namespace tare::cli
