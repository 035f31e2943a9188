// Numbers that are read go as text, spelled as the terminal spells them.
#include "tools/page/drawings.h"

#include <string>

#include "runtime/analysis/records/fields.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::page {
namespace {

using records::list_of;

template <class Items>
List plain_list(const Items& items) {
  return {items.begin(), items.end()};
}

std::string kind_text(PlotKind kind) {
  switch (kind) {
    case PlotKind::Line:
      return "line";
    case PlotKind::Bar:
      return "bar";
    case PlotKind::Heatmap:
      return "heatmap";
    case PlotKind::Histogram:
      return "histogram";
    default:
      return "scatter";
  }
}

Record axis_drawing(const plot::Axis& axis) {
  return {{"label", axis.label},
          {"measure", axis.format.measure},
          {"percent", axis.format.percent},
          {"log", axis.logarithmic},
          {"range", axis.range ? List{axis.range->low, axis.range->high} : List()},
          {"categories", plain_list(axis.categories)}};
}

Record series_drawing(const plot::Series& series) {
  const auto point_entry = [](const plot::Point& point) {
    return List{point.x, point.y, point.name.empty() ? point.key : point.name};
  };
  Record record{
      {"label", series.label},
      {"counts", list_of(series.counts, [](int64_t one) { return records::count(one); })}};
  record.push_back({"points", list_of(series.points, point_entry)});
  const auto band_entry = [](const plot::BandPoint& point) {
    return List{point.x, point.y.low, point.y.high};
  };
  record.push_back({"band", list_of(series.band, band_entry)});
  return record;
}

Record fitted_drawing(const FittedParam& param) {
  return {{"name", param.name},
          {"text", show_value(param.value, param.format)},
          {"error", records::or_missing(param.error)},
          {"percent", param.format.percent},
          {"pinned", param.pinned},
          {"atBound", param.at_bound}};
}

Record miss_drawing(const FitMiss& miss) {
  return {{"key", miss.name.empty() ? miss.key : miss.key + " (" + miss.name + ")"},
          {"place", miss.place},
          {"point", List{miss.left, miss.right}},
          {"predicted", show_value(miss.left, miss.format)},
          {"actual", show_value(miss.right, miss.format)}};
}

Record part_drawing(const ExplainedPart& part) {
  return {{"formula", part.formula}, {"text", show_value(part.value, part.format)},
          {"about", part.about},     {"place", part.place},
          {"cut", part.cut_short},   {"parts", list_of(part.parts, part_drawing)}};
}

}  // namespace

Record chart_drawing(const plot::Chart& chart) {
  const auto cell_entry = [&](const plot::Tile& cell) {
    const Value value = chart.cells_are_bool ? Value(cell.value != 0) : Value(cell.value);
    return List{records::count(cell.x), records::count(cell.y), cell.value,
                show_value(value, chart.color.format, false), cell.key};
  };
  Record record{{"kind", kind_text(chart.kind)},
                {"title", chart.title},
                {"table", chart.table},
                {"x", axis_drawing(chart.x)},
                {"y", axis_drawing(chart.y)},
                {"color", axis_drawing(chart.color)},
                {"edges", plain_list(chart.edges)},
                {"notes", plain_list(chart.notes)}};
  record.push_back({"series", list_of(chart.series, series_drawing)});
  record.push_back({"cells", list_of(chart.cells, cell_entry)});
  return record;
}

Record fit_drawing(const FitResult& fit) {
  const auto point_entry = [](const FitPoint& point) { return List{point.left, point.right}; };
  const std::optional<double>& left_out = fit.leave_one_out_rmse;
  return {{"title", fit.span.one_line()},
          {"place", fit.span.place()},
          {"rows", records::count(fit.rows)},
          {"skipped", records::count(fit.skipped)},
          {"exact", fit.exact},
          {"r2", records::or_missing(fit.r2)},
          {"error", show_value(fit.rmse, fit.error_format)},
          {"leftOutError", left_out ? show_value(*left_out, fit.error_format) : ""},
          {"params", list_of(fit.params, fitted_drawing)},
          {"unread", fit.unread.empty() ? "" : list_names(fit.unread)},
          {"worst", list_of(fit.worst, miss_drawing)},
          {"points", list_of(fit.points, point_entry)}};
}

Record explanation_drawing(const Explanation& explanation) {
  const auto marginal_entry = [&](const Marginal& marginal) {
    return marginal_texts(marginal, explanation.tree.format);
  };
  return {{"tree", part_drawing(explanation.tree)},
          {"marginals", list_of(explanation.marginals, marginal_entry)},
          {"cut", explanation.has_untried_inputs},
          {"measure", explanation.tree.format.measure},
          {"percent", explanation.tree.format.percent}};
}

}  // namespace tare::page
