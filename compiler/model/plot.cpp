// Builds the questions that drawing a plot asks.
#include "compiler/model/plot.h"

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"

namespace tare::build {

Plot::Quantity quantity(const Model& model, std::string label, ExprPtr value) {
  ExprPtr shown = without_rows(model, value);
  return {std::move(label), std::move(value), std::move(shown)};
}

Plot::Quantity column_quantity(const Model& model, int table, int index) {
  return quantity(model, model[{table, index}].name,
                  column(model, model.tables[table].self, index));
}

void add_questions(const Model& model, Plot& plot) {
  Clause kept = over_rows(model, plot.rows.table);
  if (plot.rows.filter) kept.filter = plot.rows.filter;
  std::vector<ExprPtr> fields{kept.variable};
  for (const Show::Order& order : plot.rows.order) fields.push_back(order.value);
  fields.push_back(plot.x.value);
  for (const Plot::Quantity& y : plot.ys) fields.push_back(y.value);
  for (const Plot::Quantity& edge : plot.band) fields.push_back(edge.value);
  if (plot.color) fields.push_back(plot.color->value);
  if (plot.panel) fields.push_back(plot.panel->value);
  plot.records = each({&kept, 1}, record(std::vector<std::string>(fields.size()), fields));
  plot.key = key_text(model, kept.variable);
  plot.name = name_column(model, kept.variable);
}

}  // namespace tare::build
