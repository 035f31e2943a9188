// Finds tables and columns by name, and describes the columns of a `show`.
#include "runtime/session/tables.h"

#include <fmt/format.h>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/wording.h"

namespace tare {

int table_named(const Model& model, std::string_view name) {
  const int table = model.table_named(name);
  if (table < 0)
    throw Error(error(fmt::format("there is no table `{}`", name))
                    .suggest(name_help(name, model.table_names(), "the tables")));
  return table;
}

int column_named(const Table& table, std::string_view name) {
  const int column = table.column_named(name);
  if (column < 0) {
    throw Error(error(fmt::format("`{}` has no column `{}`", table.name, name))
                    .suggest(name_help(name, table.column_names(), "its columns")));
  }
  return column;
}

Show whole_table(const Model& model, int table, std::span<const std::string> names) {
  const Table& declared = model.tables[table];
  Show show{.title = declared.name, .table = table};
  const std::vector<std::string> all = declared.column_names();
  for (const std::string& name : names.empty() ? std::span(all) : names) {
    const ExprPtr cell = build::column(model, declared.self, column_named(declared, name));
    if (cell->type.runs == Runs::None) {
      show.columns.emplace_back(name, cell);
    } else if (!names.empty()) {
      throw Error(
          error(fmt::format("`{}` holds the runs of a sim, which cannot be exported", name))
              .suggest("export a column that sums them up with `share`, `mean` or `percentile`"));
    }
  }
  return show;
}

std::vector<ResultColumn> columns_of(const Model& model, const Show& show) {
  std::vector<ResultColumn> columns;
  for (const auto& [name, formula] : show.columns) {
    const Type type = build::without_rows(model, formula)->type;
    ResultColumn& column =
        columns.emplace_back(ResultColumn{name, type.format(), type.is(TypeKind::Number)});
    if (formula->op != Op::Column || formula->operands[0] != model.tables[show.table].self)
      continue;
    const Column& declared = model[{show.table, static_cast<int>(formula->index)}];
    column.key = declared.key;
    column.input = declared.is_input() || declared.is_param();
    column.doc = declared.doc;
  }
  return columns;
}

plan::Query cells_of(const Model& model, const Show& show) {
  plan::Query query{model.tables[show.table].name, {}, {model.tables[show.table].self}};
  for (const auto& [name, formula] : show.columns)
    query.formulas.push_back(build::without_rows(model, formula));
  return query;
}

}  // namespace tare
