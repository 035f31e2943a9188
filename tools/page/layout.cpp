// Describes params and tables from the model alone, and the options that bear on results.
#include "tools/page/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/model/conditions.h"
#include "runtime/analysis/plot/plot.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/session/tables.h"

namespace tare::page {
namespace {

std::string control_for(const Type& type) {
  if (type.is(TypeKind::Number)) return "number";
  if (type.is(TypeKind::Bool) && !type.optional) return "bool";
  return type.is(TypeKind::Choice) && !type.optional ? "choice" : "text";
}

Value plain_text(const std::string& text) { return text; }

Record param_layout(const Definition& param) {
  const Type& type = param.type;
  Record record{{"name", param.name},
                {"doc", param.doc},
                {"control", control_for(type)},
                {"measure", type.format().measure},
                {"percent", type.format().percent},
                {"whole", type.flavor == Flavor::Int},
                {"fitted", param.fit >= 0},
                {"step", records::or_missing(param.knob.step)}};
  if (const auto& range = param.knob.range)
    record.push_back({"range", List{range->low, range->high}});
  if (type.is(TypeKind::Choice))
    record.push_back({"choices", records::list_of(*type.names, plain_text)});
  return record;
}

Record column_layout(const Table& table, const ResultColumn& column) {
  Record record{{"name", column.name},
                {"doc", column.doc},
                {"measure", column.format.measure},
                {"numeric", column.numeric},
                {"key", column.key},
                {"input", column.input},
                {"percent", column.format.percent}};
  const int index = table.column_named(column.name);
  if (index >= 0 && table.columns[index].type.is(TypeKind::Choice))
    record.push_back({"choices", records::list_of(*table.columns[index].type.names, plain_text)});
  return record;
}

// How a formula spells each part of a row's key: in quotes, or as it is and then its measure.
void add_key_parts(const Model& model, const Table& table, List& parts) {
  for (const int key : table.keys) {
    const Type& type = table.columns[key].type;
    if (type.is(TypeKind::Row)) {
      add_key_parts(model, model.tables[type.table], parts);
    } else {
      parts.emplace_back(Record{{"quoted", type.is_textual()}, {"measure", type.format().measure}});
    }
  }
}

// Those of the `show` come first. The rest stay, since an input may be among them.
std::vector<ResultColumn> page_columns(const Model& model, int table, const Show& show) {
  std::map<std::string_view, size_t> places;
  for (const auto& [name, formula] : show.columns) places.emplace(name, places.size());
  std::vector<ResultColumn> columns = columns_of(model, whole_table(model, table, {}));
  std::ranges::stable_sort(columns, {}, [&](const ResultColumn& column) {
    const auto found = places.find(column.name);
    return found == places.end() ? places.size() : found->second;
  });
  return columns;
}

// The page sorts by one column.
Value first_sort(const Table& table, const Show& show) {
  if (show.order.empty()) return {};
  const ExprPtr& by = unconverted(show.order.front().value);
  if (by->op != Op::Column || by->operands.front() != table.self) return {};
  return Record{{"sort", table.columns[by->index].name},
                {"descending", show.order.front().descending}};
}

// Each is a flag and its value, without which a command would give other results.
List result_options(const EvaluationOptions& options) {
  List given;
  for (const auto& [table, path] : options.data)
    given.emplace_back(List{std::string("--data"), fmt::format("{}={}", table, path)});
  if (options.seed != 0)
    given.emplace_back(List{std::string("--seed"), std::to_string(options.seed)});
  return given;
}

}  // namespace

Record layout_record(const Model& model, const EvaluationOptions& options) {
  const auto table_layout = [&](const std::string& name) {
    const int table = model.table_named(name);
    const auto first = std::ranges::find(model.shows, table, &Show::table);
    const Show show = first == model.shows.end() ? Show() : *first;
    List key_parts;
    add_key_parts(model, model.tables[table], key_parts);
    const auto column = std::bind_front(column_layout, std::cref(model.tables[table]));
    return Record{{"name", name},
                  {"keyParts", key_parts},
                  {"doc", model.tables[table].doc},
                  {"columns", records::list_of(page_columns(model, table, show), column)},
                  {"order", first_sort(model.tables[table], show)},
                  {"heatmaps", records::list_of(plot::heatmap_columns(model, name), plain_text)}};
  };
  return {{"file", model.files.front()->source->name()},
          {"options", result_options(options)},

          {"params", records::list_of(model.params, param_layout)},
          {"scenarios", records::list_of(model.scenarios,
                                         [](const Scenario& one) {
                                           return Record{{"name", one.name}, {"doc", one.doc}};
                                         })},
          {"tables", records::list_of(model.table_names(), table_layout)}};
}

}  // namespace tare::page
