// Charts as plain data, ready to draw in a terminal or on a page.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/plot.h"
#include "runtime/session/evaluation.h"
#include "support/values/value.h"

namespace tare::plot {

// Numbers are finite, and in the measure that their axis's format names; 15% is 0.15. All text is
// the designer's own, not escaped.
struct Axis {
  std::string label;  // without the measure
  Format format;
  // If there are any, a place on this axis is an index into them.
  std::vector<std::string> categories;
  bool logarithmic = false;  // all its numbers are then above 0
  // What it must cover besides its own numbers, so that panels share a scale.
  std::optional<Interval> range;
};

struct Point {
  double x = 0;
  double y = 0;
  std::string key;   // of its row, as `explain` and `--set` take it
  std::string name;  // its row's `name` column, if it has one
};

struct BandPoint {
  double x = 0;
  Interval y;
};

// One `y` for one value of `color`.
struct Series {
  std::string label;            // for the legend; empty if it is the only one
  std::vector<Point> points;    // of a scatter, bars, or a line, which has them in order of `x`
  std::vector<int64_t> counts;  // of a histogram: one for each bin
  std::vector<BandPoint> band;  // around a line, in order of `x`
};

struct Tile {
  int x = 0;
  int y = 0;
  double value = 0;
  std::string key;
};

struct Chart {
  PlotKind kind = PlotKind::Scatter;
  std::string title;
  std::string table;
  size_t shows_before = 0;  // how many of the file's `show`s come before it
  // Bars have categories for `x`, a heatmap for both, and a scatter or a line may for `x`.
  Axis x;
  Axis y;
  // A heatmap's values. For other kinds only the label, which is empty without a `color:`.
  Axis color;
  std::vector<Series> series;
  // A histogram's bin `i` is from edge `i` up to, but not including, edge `i + 1`.
  std::vector<double> edges;
  std::vector<Tile> cells;      // a heatmap's; a pair may have none
  bool cells_are_bool = false;  // their values are then 0 and 1

  int64_t rows = 0;      // after `where` and `top`
  int64_t missing = 0;   // of those, rows with a value left out because it is missing
  int64_t infinite = 0;  // or because it is infinite
  int64_t unshown = 0;   // rows left out to stay within the limits
  // Sentences to put under the chart, which say all that was left out and why.
  std::vector<std::string> notes;
};

struct Limits {
  size_t points = 2000;  // rows of a scatter or a line; beyond it, a sample that is always the same
  size_t bars = 60;      // rows of a bar chart
  size_t categories = 60;  // on one axis
  size_t colors = 8;       // beyond it, the last stands for all the others
  size_t bins = 20;        // at most about this many
  size_t panels = 12;
};

// One for each `plot` or each of its panels, in source order. Throws `Error` for a fault.
std::vector<Chart> charts(Evaluation& evaluation, const Limits& limits = {});

// All that the chart's own `x` or `y` must cover. None if there is nothing to draw.
std::optional<Interval> extent(const Chart& chart, const Axis& axis);

// If the table has two keys, its other columns that hold numbers or bools; otherwise none.
std::vector<std::string> heatmap_columns(const Model& model, std::string_view table);

// One of those columns, with the first key down the side and the second along the top.
// Drawing it again plans nothing.
class Heatmap {
 public:
  Heatmap(const Model& model, std::string_view table, std::string_view column,
          const Limits& limits = {});

  Chart draw(Evaluation& evaluation) const;

 private:
  Limits limits_;
  Plot whole_;
  // Only for a grid, which may be too large to read whole.
  Plot corner_;
  ExprPtr grid_size_;
  ExprPtr corner_size_;
};

}  // namespace tare::plot
