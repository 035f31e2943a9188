// Gathers the pieces of a state.
#include "tools/page/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/records/fields.h"
#include "support/json/json.h"
#include "tools/page/drawings.h"
#include "tools/page/layout.h"

namespace tare::page {
namespace {

Record data_note_entry(const Diagnostic& note) {
  return {{"message", note.message},
          {"place", note.data_place.empty() ? note.labels.front().span.place() : note.data_place}};
}

}  // namespace

Results::Results(Evaluation& evaluation, const overview::Sizes& sizes)
    : evaluation_(evaluation),
      sizes_(sizes),
      layout_(JsonText(layout_record(evaluation.model(), evaluation.options()))),
      checks_(evaluation.model(), sizes.failures),
      values_(evaluation.model()) {
  const Model& model = evaluation.model();
  for (const std::string& name : model.table_names())
    tables_.emplace_back(model, model.table_named(name), sizes);
}

overview::State Results::state(const overview::Views& views) {
  overview::State state;
  evaluation_.batch([&] {
    overview::RowsByTable failing = checks_.write(evaluation_, state);
    values_.write(evaluation_, state);
    state["fits"] = JsonText(records::list_of(evaluation_.fits(), fit_drawing));
    const plot::Limits limits{.points = static_cast<size_t>(sizes_.points)};
    size_t drawn = 0;
    for (const plot::Chart& chart : plot::charts(evaluation_, limits))
      state[fmt::format("plot/{}", drawn++)] = JsonText(chart_drawing(chart));
    for (overview::TableRows& rows : tables_) {
      const std::string& name = evaluation_.model().tables[rows.table()].name;
      const auto found = views.find(name);
      const overview::View view = found == views.end() ? overview::View() : found->second;
      rows.write(evaluation_, view, failing[rows.table()], state);
      write_heatmaps(name, view, state);
    }
  });
  state["notes"] = JsonText(records::list_of(evaluation_.data_notes(), data_note_entry));
  return state;
}

// A table's last column tends to be its verdict, so that is the one to start with.
void Results::write_heatmaps(const std::string& table, const overview::View& view,
                             overview::State& state) {
  const std::vector<std::string> columns = plot::heatmap_columns(evaluation_.model(), table);
  const bool has_chosen = std::ranges::count(columns, view.heatmap) > 0;
  for (const std::string& column : columns) {
    if (!sizes_.every_heatmap && column != (has_chosen ? view.heatmap : columns.back())) continue;
    const std::string name = fmt::format("heatmap/{}/{}", table, column);
    const auto heatmap = heatmaps_.try_emplace(name, evaluation_.model(), table, column).first;
    state[name] = JsonText(chart_drawing(heatmap->second.draw(evaluation_)));
  }
}

}  // namespace tare::page
