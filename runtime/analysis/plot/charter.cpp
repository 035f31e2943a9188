// Turns a plot's rows into series, bins or cells, and says what was left out.
#include "runtime/analysis/plot/charter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <set>
#include <utility>

#include "runtime/analysis/plot/scale.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::plot {
namespace {

Axis axis_of(const Plot::Quantity& quantity) {
  return {quantity.label, quantity.shown->type.format(), {}};
}

class Charter {
 public:
  Charter(const Model& model, const Plot& plot, PlottedRows rows, const Limits& limits)
      : plot_(plot), limits_(limits), rows_(std::move(rows)) {
    chart_.kind = plot.kind;
    chart_.title = plot.rows.title;
    chart_.table = model.tables[plot.rows.table].name;
    chart_.shows_before = plot.shows_before;
    chart_.rows = std::ssize(rows_.entries);
    chart_.x = axis_of(plot.x);
    chart_.x.logarithmic = plot.log_x;
    chart_.y.logarithmic = plot.log_y;
    if (plot.color) chart_.color = axis_of(*plot.color);
  }

  Chart draw(int64_t unread) {
    chart_.rows += unread;
    chart_.unshown = unread;
    leave_out_undrawable();
    if (plot_.kind == PlotKind::Heatmap) {
      add_cells();
    } else if (plot_.kind == PlotKind::Histogram) {
      add_bins();
    } else {
      add_points();
    }
    if (chart_.rows == 0) chart_.notes.emplace_back("There are no rows to draw.");
    return std::move(chart_);
  }

 private:
  static bool is_drawable(const Slot& slot, Entry entry) {
    if (slot.is_missing(entry)) return false;
    return !slot.numeric ||
           (std::isfinite(slot.number(entry)) && (!slot.logarithmic || slot.number(entry) > 0));
  }

  // A row stays while any of its `y`s can be drawn.
  void leave_out_undrawable() {
    std::vector<Slot> slots{rows_.x};
    if (plot_.kind == PlotKind::Heatmap) slots.insert(slots.end(), {rows_.ys[0], rows_.color});
    const size_t needed = slots.size();
    if (plot_.kind != PlotKind::Heatmap)
      slots.insert(slots.end(), rows_.ys.begin(), rows_.ys.end());
    const size_t heights = slots.size();
    slots.insert(slots.end(), rows_.band.begin(), rows_.band.end());
    std::vector<int64_t> too_low(slots.size());
    std::vector<int64_t> missing(slots.size());
    std::vector<int64_t> infinite(slots.size());
    std::erase_if(rows_.entries, [&](Entry entry) {
      bool has_missing = false;
      bool has_infinite = false;
      bool is_placed = true;
      bool has_y = slots.size() == needed;
      for (size_t at = 0; at < slots.size(); ++at) {
        if (is_drawable(slots[at], entry)) {
          has_y |= at >= needed && at < heights;
          continue;
        }
        is_placed &= at >= needed;
        const bool is_missing = slots[at].is_missing(entry);
        if (!is_missing && std::isfinite(slots[at].number(entry))) {
          ++too_low[at];
          continue;
        }
        ++(is_missing ? missing : infinite)[at];
        (is_missing ? has_missing : has_infinite) = true;
      }
      chart_.missing += has_missing ? 1 : 0;
      chart_.infinite += has_infinite ? 1 : 0;
      return !is_placed || !has_y;
    });
    for (size_t at = 0; at < slots.size(); ++at) {
      for (const auto& [count, why] :
           {std::pair(missing[at], "missing"), std::pair(infinite[at], "infinite"),
            std::pair(too_low[at], "0 or less")}) {
        if (count == 0) continue;
        chart_.notes.push_back(fmt::format("Not drawn: `{}` is {} in {}.",
                                           slots[at].quantity->label, why, counted(count, "row")));
      }
    }
  }

  // Keeps the entries for which `keep`, given their place, is true.
  template <class Keep>
  int64_t keep_entries(const Keep& keep) {
    std::vector<Entry> kept;
    for (size_t at = 0; at < rows_.entries.size(); ++at) {
      if (keep(at)) kept.push_back(rows_.entries[at]);
    }
    const int64_t dropped = std::ssize(rows_.entries) - std::ssize(kept);
    chart_.unshown += dropped;
    rows_.entries = std::move(kept);
    return dropped;
  }

  bool is_sorted() const { return !plot_.rows.order.empty(); }

  void keep_first_groups(const Slot& slot, size_t most) {
    const Groups groups = rows_.groups(slot, most, is_sorted());
    if (groups.count <= most) return;
    const int64_t dropped = keep_entries([&](size_t at) { return groups.of[at] < most; });
    chart_.notes.push_back(
        fmt::format("Only the first {} of the {} values of `{}` are drawn, which leaves out {}.",
                    most, with_commas(static_cast<int64_t>(groups.count)), slot.quantity->label,
                    counted(dropped, "row")));
  }

  // One row from each equal stretch of the table. Every nth row would follow a grid's pattern.
  void take_sample() {
    const size_t total = rows_.entries.size();
    const size_t wanted = limits_.points;
    if (total <= wanted) return;
    std::mt19937_64 random(total);
    for (uint64_t at = 0; at < wanted; ++at) {
      const size_t first = at * total / wanted;
      rows_.entries[at] = rows_.entries[first + (random() % (((at + 1) * total / wanted) - first))];
    }
    rows_.entries.resize(wanted);
    chart_.unshown += static_cast<int64_t>(total - wanted);
    chart_.notes.push_back(fmt::format("A sample of {} of the {} rows, spread through the table.",
                                       with_commas(static_cast<int64_t>(wanted)),
                                       with_commas(static_cast<int64_t>(total))));
  }

  void keep_first_bars() {
    const int64_t total = std::ssize(rows_.entries);
    if (keep_entries([&](size_t at) { return at < limits_.bars; }) == 0) return;
    chart_.notes.push_back(
        fmt::format("The first {} of {} rows; choose others with `where:`, `sort:` and `top:`.",
                    limits_.bars, with_commas(total)));
  }

  Scale bins_of(const Slot& slot, size_t most) const {
    Interval range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    bool whole = !slot.quantity->value->type.format().percent;
    for (const Entry entry : rows_.entries) {
      if (!is_drawable(slot, entry)) continue;
      const double value = slot.number(entry);
      range = {std::min(range.low, value), std::max(range.high, value)};
      whole = whole && value == std::floor(value);
    }
    return {range.low <= range.high ? range : Interval{}, most, whole, true};
  }

  // Too many different numbers for a colour each.
  Groups color_ranges() const {
    const Scale scale = bins_of(rows_.color, limits_.colors * 2 / 3);
    const std::vector<std::string> edges = edge_labels(scale.edges(), chart_.color.format);
    const std::string& measure = chart_.color.format.measure;
    Groups groups;
    for (size_t bin = 0; bin < scale.steps(); ++bin) {
      groups.labels.push_back(fmt::format("{} to under {}{}{}", edges[bin], edges[bin + 1],
                                          measure.empty() ? "" : " ", measure));
    }
    groups.labels.emplace_back("missing or infinite");
    for (const Entry entry : rows_.entries) {
      groups.of.push_back(is_drawable(rows_.color, entry) ? scale.bin(rows_.color.number(entry))
                                                          : scale.steps());
    }
    return groups;
  }

  Groups color_groups() const {
    if (!plot_.color) return {{""}, std::vector<size_t>(rows_.entries.size()), 1};
    const size_t most = std::max<size_t>(limits_.colors, 1);
    Groups groups = rows_.groups(rows_.color, most, false);
    if (groups.count <= most) return groups;
    if (rows_.color.numeric) return color_ranges();
    groups.labels.back() =
        fmt::format("{} others", with_commas(static_cast<int64_t>(groups.count - most + 1)));
    for (size_t& group : groups.of) group = std::min(group, most - 1);
    return groups;
  }

  void add_bins() {
    chart_.y.label = "rows";
    if (rows_.entries.empty()) return;
    // A few rows in many bins would show no shape.
    const auto enough = static_cast<size_t>(2 * std::sqrt(rows_.entries.size()));
    const Scale scale = bins_of(rows_.x, std::min(limits_.bins, enough));
    chart_.edges = scale.edges();
    const Groups colors = color_groups();
    for (const std::string& label : colors.labels)
      chart_.series.push_back({label, {}, std::vector<int64_t>(scale.steps())});
    for (size_t at = 0; at < rows_.entries.size(); ++at)
      ++chart_.series[colors.of[at]].counts[scale.bin(rows_.x.number(rows_.entries[at]))];
    std::erase_if(chart_.series,
                  [](const Series& series) { return std::ranges::max(series.counts) == 0; });
  }

  // Rows that would share a bar get one each, since adding them up would be a guess.
  Groups bar_places(const Groups& colors, const std::vector<std::string>& keys) const {
    Groups values = rows_.groups(rows_.x, rows_.entries.size(), true);
    std::set<std::pair<size_t, size_t>> taken;
    for (size_t at = 0; at < keys.size(); ++at) taken.emplace(values.of[at], colors.of[at]);
    if (taken.size() == keys.size()) return values;
    Groups places;
    for (size_t at = 0; at < keys.size(); ++at) {
      places.labels.push_back(fmt::format("{} ({})", values.labels[values.of[at]], keys[at]));
      places.of.push_back(at);
    }
    return places;
  }

  void add_points() {
    const bool is_bar = plot_.kind == PlotKind::Bar;
    if (is_bar) {
      keep_first_bars();
    } else {
      if (!rows_.x.numeric) keep_first_groups(rows_.x, limits_.categories);
      // One line through the rows of several groups would mean nothing.
      if (plot_.kind == PlotKind::Line && plot_.color)
        keep_first_groups(rows_.color, limits_.colors);
      take_sample();
    }
    const std::vector<std::string> keys = rows_.texts(plot_.key, rows_.entries);
    const std::vector<std::string> names = rows_.texts(plot_.name, rows_.entries);
    const Groups colors = color_groups();
    Groups places;
    if (is_bar) places = bar_places(colors, keys);
    if (!is_bar && !rows_.x.numeric)
      places = rows_.groups(rows_.x, limits_.categories, is_sorted());
    chart_.x.categories = places.labels;
    chart_.y.format = plot_.y_type.format();

    for (const Slot& y : rows_.ys) {
      const std::string& label = y.quantity->label;
      chart_.y.label += (chart_.y.label.empty() ? "" : ", ") + label;
      const size_t first = chart_.series.size();
      for (const std::string& color : colors.labels) {
        const std::string both = plot_.color ? fmt::format("{}, {}", label, color) : label;
        chart_.series.push_back({rows_.ys.size() > 1 ? both : color, {}, {}});
      }
      for (size_t at = 0; at < keys.size(); ++at) {
        const Entry entry = rows_.entries[at];
        if (!is_drawable(y, entry)) continue;
        const double x =
            places.of.empty() ? rows_.x.number(entry) : static_cast<double>(places.of[at]);
        chart_.series[first + colors.of[at]].points.push_back(
            {x, y.number(entry), keys[at], names[at]});
        if (&y == &rows_.ys.front()) add_band_point(chart_.series[first + colors.of[at]], x, entry);
      }
    }
    std::erase_if(chart_.series, [](const Series& series) { return series.points.empty(); });
    if (plot_.kind != PlotKind::Line) return;
    if (!plot_.band.empty()) {
      chart_.notes.push_back(
          fmt::format("Shaded from `{}` to `{}`.", plot_.band[0].label, plot_.band[1].label));
    }
    for (Series& series : chart_.series) {
      std::ranges::stable_sort(series.points, {}, &Point::x);
      std::ranges::stable_sort(series.band, {}, &BandPoint::x);
    }
  }

  void add_band_point(Series& series, double x, Entry entry) const {
    const std::vector<Slot>& edges = rows_.band;
    if (edges.empty() || !is_drawable(edges[0], entry) || !is_drawable(edges[1], entry)) return;
    const double one = edges[0].number(entry);
    const double other = edges[1].number(entry);
    series.band.push_back({x, {std::min(one, other), std::max(one, other)}});
  }

  void add_cells() {
    const Slot& y = rows_.ys.front();
    chart_.y = axis_of(*y.quantity);
    chart_.cells_are_bool = !rows_.color.numeric;
    if (chart_.unshown > 0) {
      chart_.notes.push_back(
          fmt::format("Only the first {} values of each key are drawn, which leaves out {}.",
                      limits_.categories, counted(chart_.unshown, "row")));
    }
    keep_first_groups(y, limits_.categories);
    keep_first_groups(rows_.x, limits_.categories);
    const Groups across = rows_.groups(rows_.x, limits_.categories, is_sorted());
    const Groups down = rows_.groups(y, limits_.categories, is_sorted());
    chart_.x.categories = across.labels;
    chart_.y.categories = down.labels;
    std::vector<bool> taken(across.count * down.count);
    const int64_t hidden = keep_entries([&](size_t at) {
      auto is_taken = taken[(down.of[at] * across.count) + across.of[at]];
      if (is_taken) return false;
      is_taken = true;
      chart_.cells.push_back({static_cast<int>(across.of[at]), static_cast<int>(down.of[at]),
                              rows_.color.number(rows_.entries[at]), ""});
      return true;
    });
    std::vector<std::string> keys = rows_.texts(plot_.key, rows_.entries);
    for (size_t at = 0; at < keys.size(); ++at) chart_.cells[at].key = std::move(keys[at]);
    if (hidden > 0) {
      chart_.notes.push_back(fmt::format("Not drawn: {} whose cell an earlier row has taken.",
                                         counted(hidden, "row")));
    }
  }

  const Plot& plot_;
  const Limits& limits_;
  PlottedRows rows_;
  Chart chart_;
};

}  // namespace

Chart chart_of(const Model& model, const Plot& plot, PlottedRows rows, const Limits& limits,
               int64_t unread) {
  return Charter(model, plot, std::move(rows), limits).draw(unread);
}

}  // namespace tare::plot
