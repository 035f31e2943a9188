// Draws each plot of a file, and the heatmaps of its tables of pairs.
#include "runtime/analysis/plot/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/model/build.h"
#include "runtime/analysis/plot/charter.h"
#include "runtime/analysis/plot/distribution.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/tables.h"
#include "support/text/wording.h"

namespace tare::plot {
namespace {

// A grid of pairs with more rows than this is cut to the corner that is drawn before it is read.
constexpr double kPairsReadWhole = 1e5;

std::vector<Chart> panels_of(Inquiry& inquiry, const Plot& plot, const Limits& limits) {
  PlottedRows rows(inquiry, plot);
  if (!plot.panel || rows.entries.empty())
    return {chart_of(inquiry.model(), plot, std::move(rows), limits)};
  const Groups groups = rows.groups(rows.panel, limits.panels, !plot.rows.order.empty());
  const std::vector<Entry> entries = std::exchange(rows.entries, {});
  std::vector<Chart> panels;
  for (size_t group = 0; group < groups.labels.size(); ++group) {
    PlottedRows own = rows;
    for (size_t at = 0; at < entries.size(); ++at) {
      if (groups.of[at] == group) own.entries.push_back(entries[at]);
    }
    panels.push_back(chart_of(inquiry.model(), plot, std::move(own), limits));
    panels.back().title += fmt::format(" ({}: {})", plot.panel->label, groups.labels[group]);
  }
  if (groups.count > panels.size()) {
    panels.back().notes.push_back(
        fmt::format("Only the first {} of the {} values of `{}` have a panel.", panels.size(),
                    with_commas(static_cast<int64_t>(groups.count)), plot.panel->label));
  }
  for (Axis Chart::* axis : {&Chart::x, &Chart::y}) {
    std::optional<Interval> shared;
    for (Chart& panel : panels) {
      (panel.*axis).range = shared;
      shared = extent(panel, panel.*axis);
    }
    for (Chart& panel : panels) (panel.*axis).range = shared;
  }
  return panels;
}

// Keeps a grid of every row against every row to the corner that is drawn.
Clause corner_of(const Model& model, int index, size_t side) {
  const Table& table = model.tables[index];
  Clause kept = build::over_rows(model, index);
  for (const int key : table.keys) {
    if (table.clauses[table.columns[key].clause].source->op != Op::Rows) continue;
    const ExprPtr position =
        build::arithmetic(Op::Position, {build::column(model, table.self, key)});
    kept.filter = build::both(
        kept.filter,
        build::test(Op::LessEqual, {position, build::number(static_cast<double>(side))}));
  }
  return kept;
}

}  // namespace

std::vector<Chart> charts(Evaluation& evaluation, const Limits& limits) {
  std::vector<Chart> drawn;
  inquire(evaluation, [&](Inquiry& inquiry) {
    for (const auto& plot : inquiry.model().plots) {
      if (plot->distribution) {
        drawn.push_back(distribution_chart(inquiry, *plot, limits));
      } else {
        std::ranges::move(panels_of(inquiry, *plot, limits), std::back_inserter(drawn));
      }
    }
  });
  return drawn;
}

std::optional<Interval> extent(const Chart& chart, const Axis& axis) {
  std::optional<Interval> range = axis.range;
  const auto cover = [&](double value) {
    range = range ? Interval{std::min(range->low, value), std::max(range->high, value)}
                  : Interval{value, value};
  };
  const bool is_across = &axis == &chart.x;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) cover(is_across ? point.x : point.y);
    if (is_across) continue;
    for (const int64_t count : series.counts) cover(static_cast<double>(count));
    for (const BandPoint& point : series.band) {
      cover(point.y.low);
      cover(point.y.high);
    }
  }
  return range;
}

std::vector<std::string> heatmap_columns(const Model& model, std::string_view table) {
  const Table& declared = model.tables[table_named(model, table)];
  std::vector<std::string> names;
  const auto is_one_word = [&](int key) {
    const Type& type = declared.columns[key].type;
    return !type.parts && !type.is(TypeKind::Dice);
  };
  if (declared.keys.size() != 2 || !std::ranges::all_of(declared.keys, is_one_word)) return names;
  for (const Column& column : declared.columns) {
    if (!column.key && (column.type.is(TypeKind::Number) || column.type.is(TypeKind::Bool)))
      names.push_back(column.name);
  }
  return names;
}

Heatmap::Heatmap(const Model& model, std::string_view table, std::string_view column,
                 const Limits& limits)
    : limits_(limits) {
  const int index = table_named(model, table);
  const Table& declared = model.tables[index];
  const int value = column_named(declared, column);
  if (std::ranges::count(heatmap_columns(model, table), column) == 0) {
    throw Error(error(fmt::format("`{}.{}` cannot be drawn as a heatmap", table, column))
                    .suggest("a heatmap is of numbers or bools, in a table with two keys"));
  }
  whole_ = {.kind = PlotKind::Heatmap,
            .rows = {.title = fmt::format("{}: {}", table, column), .table = index},
            .x = build::column_quantity(model, index, declared.keys[1]),
            .ys = {build::column_quantity(model, index, declared.keys[0])},
            .color = build::column_quantity(model, index, value)};
  if (declared.is_grid()) {
    const Clause kept = corner_of(model, index, limits.categories);
    corner_ = whole_;
    corner_.rows.filter = kept.filter;
    build::add_questions(model, corner_);
    grid_size_ = build::count(kept.source);
    corner_size_ = build::count(build::each({&kept, 1}, kept.variable));
  }
  build::add_questions(model, whole_);
}

Chart Heatmap::draw(Evaluation& evaluation) const {
  Chart chart;
  inquire(evaluation, [&](Inquiry& inquiry) {
    const auto size = [&](const ExprPtr& count) {
      return number_in(inquiry.words_of(count, whole_.rows.title).front());
    };
    const bool is_cut = grid_size_ && size(grid_size_) > kPairsReadWhole;
    const double unread = is_cut ? size(grid_size_) - size(corner_size_) : 0;
    const Plot& plot = is_cut ? corner_ : whole_;
    chart = chart_of(inquiry.model(), plot, PlottedRows(inquiry, plot), limits_,
                     static_cast<int64_t>(unread));
  });
  return chart;
}

}  // namespace tare::plot
