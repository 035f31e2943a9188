// Draws a heatmap as a grid of shades, with each cell's number where there is room.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/chart_parts.h"

namespace tare::cli {
namespace {

constexpr auto kShades = std::to_array<std::string_view>({"·", "░", "▒", "▓", "█"});

// Five equal parts of the values' range, or true and false.
class Shading {
 public:
  explicit Shading(const plot::Chart& chart) : chart_(chart) {
    const auto [least, greatest] = std::ranges::minmax(chart.cells, {}, &plot::Tile::value);
    range_ = {least.value, greatest.value};
  }

  std::string_view shade(double value) const {
    if (chart_.cells_are_bool) return value != 0 ? kShades.back() : kShades.front();
    // Halves, since the whole range may be too large for a number.
    const double half = (range_.high / 2) - (range_.low / 2);
    const double share = half == 0 ? 1 : ((value / 2) - (range_.low / 2)) / half;
    return kShades[std::min(static_cast<size_t>(share * kShades.size()), kShades.size() - 1)];
  }

  std::string number(double value) const {
    if (chart_.cells_are_bool) return value != 0 ? "true" : "false";
    return show_value(value, chart_.color.format, false);
  }

  std::vector<std::string> legend() const {
    const std::string title = axis_title(chart_.color) + ":";
    if (chart_.cells_are_bool)
      return {title, fmt::format("{} false", shade(0)), fmt::format("{} true", shade(1))};
    if (range_.low == range_.high) return {title, "all " + number(range_.low)};
    std::string ramp;
    for (const std::string_view one : kShades) ramp += one;
    return {title, fmt::format("{} {} {}", number(range_.low), ramp, number(range_.high))};
  }

 private:
  const plot::Chart& chart_;
  Interval range_;
};

}  // namespace

std::string heatmap_text(const plot::Chart& chart, size_t width) {
  const Shading shading(chart);
  const std::vector<std::string>& across = chart.x.categories;
  const std::string corner = fmt::format("{} \\ {}", chart.y.label, chart.x.label);
  const size_t side =
      std::min(std::max(widest(chart.y.categories), widest({&corner, 1})), width / 4);
  const size_t room = std::max<size_t>((width - side - 1) / across.size(), 1);

  size_t number_width = 0;
  for (const plot::Tile& cell : chart.cells)
    number_width = std::max(number_width, shading.number(cell.value).size());
  const bool has_numbers = number_width + 4 <= room;
  const bool has_names = widest(across) + 2 <= room;
  const size_t column = std::max(has_numbers ? number_width + 4 : std::min<size_t>(room, 3),
                                 has_names ? widest(across) + 2 : 0);

  std::vector<std::vector<std::string>> grid(chart.y.categories.size(),
                                             std::vector<std::string>(across.size()));
  for (const plot::Tile& cell : chart.cells) {
    const std::string_view shade = shading.shade(cell.value);
    grid[cell.y][cell.x] = has_numbers ? fmt::format("{} {}", shading.number(cell.value), shade)
                                       : times(shade, column);
  }

  std::string text = left_aligned(clipped(corner, side), side + 1);
  std::vector<std::string> numbered;
  std::string headings;
  for (size_t at = 0; at < across.size(); ++at) {
    const std::string heading = has_names ? printable(across[at]) : std::to_string(at + 1);
    const size_t end = (at + 1) * column;
    const size_t used = display_width(headings);
    if (at == 0 || used + display_width(heading) < end)
      headings += right_aligned(heading, end - used);
    if (!has_names && heading != across[at])
      numbered.push_back(fmt::format("{}={}", heading, across[at]));
  }
  text += headings + '\n';
  for (size_t row = 0; row < grid.size(); ++row) {
    text += left_aligned(clipped(chart.y.categories[row], side), side + 1);
    for (const std::string& cell : grid[row]) text += right_aligned(cell, column);
    text += '\n';
  }
  return text + legend_lines(numbered, width) + legend_lines(shading.legend(), width);
}

}  // namespace tare::cli
