// Lowers the reading of a cell: inlined, alone, or from its stored column.
#include "compiler/lower/cells.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/column_store.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"
#include "compiler/lower/rows.h"
#include "compiler/model/build.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

// A cell that is not ready reads as a fault, and is noted so that it can be worked out first.
Scalars cycle_cell(Lowering& context, ColumnId id, Term row) {
  Graph& graph = context.graph;
  const Type& type = context.model[id].type;
  std::vector<Term> arrays(cycle_kinds(type).size());
  for (int part = 0; part < std::ssize(arrays); ++part) {
    arrays[part] = graph.input({Input::What::CycleCells, id.table, id.column, part});
  }
  const Term position = position_of(context, id.table, row);
  Scalars value = load_cells(context, type, arrays, position);
  const Term is_ready =
      graph.load(Kind::Bool, graph.input({Input::What::CycleDone, id.table, id.column}), position);
  const std::vector<ColumnId>& members = context.model.cycles[context.cycle];
  const Term member = graph.integer(std::ranges::find(members, id) - members.begin());
  context.used_guards = true;
  const Term awaited = graph.unless(guard_for(graph, context.site.guards, ~uint64_t{0}), is_ready);
  value.fault = graph.either(
      value.fault, graph.call(kernel::Routine::AwaitCell, Kind::Bool, {member, position}, awaited));
  return value;
}

}  // namespace

Scalars lower_cell(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const ColumnId id{expr.table, static_cast<int>(expr.index)};
  if (expr.op == Op::IsSet) {
    const Term flags =
        graph.input({.what = Input::What::SetFlags, .index = id.table, .column = id.column});
    const Term unit = graph.integer(static_cast<Word>(expr.value.as<double>()));
    return scalars.of(expr.type, {graph.load(Kind::Bool, flags, unit)});
  }
  const Scalars row = context.lower(expr[0]);
  Scalars value;
  if (expr.op == Op::Position) {
    const Term position =
        graph.apply(KernelOp::ToFloat, position_of(context, expr[0].type.table, row.only()));
    value = scalars.of(expr.type, {context.math.add(position, graph.number(1))});
  } else {
    const Checkpoint checkpoint(context);
    const Term is_row = scalars.usable(row);
    if (!is_row->is_true()) context.site.guards.push_back(is_row);
    value = expr.op == Op::Column ? read_cell(context, id, row.only(), is_row)
                                  : load_cells(context, context.model[id].cell_type(),
                                               source_arrays(context, id), row.only());
    // A missing row stands in as row 0, whose faults are not its own.
    value.fault = graph.both(value.fault, is_row);
  }
  return scalars.spread(scalars.picked_by(std::move(value), row), {&row, 1}, false);
}

Scalars read_cell(Lowering& context, ColumnId id, Term row, Term is_row) {
  const Table& table = context.model.tables[id.table];
  const Column& declared = context.model[id];
  if (declared.clause >= 0 && table.is_grid()) {
    return item_at(context, *table.clauses[declared.clause].source,
                   grid_coordinates(context, id.table, row)[declared.clause]);
  }
  if (declared.clause >= 0) {
    const Checkpoint checkpoint(context);
    const ExprPtr record = context.keep(build::variable("", table.combinations->type.item()));
    context.bind(*record, item_at(context, *table.combinations, row));
    return context.lower(*context.keep(build::field(record, declared.clause)));
  }
  if (declared.cycle >= 0 && declared.cycle == context.cycle) return cycle_cell(context, id, row);
  if (declared.formula && declared.cycle < 0 && !declared.formula->simulates) {
    const bool is_streamed = table.is_grid() && (table.clauses.size() > 1 ||
                                                 table.columns.front().type.is(TypeKind::List));
    // Inside a further loop the same cell would be worked out again and again.
    if (is_streamed) return computed_cell(context, id, row);
    if (row->innermost_level() <= 0 && context.translation.columns.is_cheap(id)) {
      // Each column of a long chain would otherwise go through all of those before it again.
      const Scalars* known = context.translation.columns.inlined(id);
      const bool is_own_row = context.own_row == std::pair(id.table, row);
      return is_own_row && known != nullptr ? *known : computed_cell(context, id, row);
    }
  }
  if (declared.formula && declared.cycle < 0) {
    if (std::optional<Scalars> alone =
            context.translation.lone_cells.cell(context, id, row, is_row))
      return std::move(*alone);
  }
  const Term position = position_of(context, id.table, row);
  Scalars value =
      load_cells(context, declared.type, context.translation.columns.arrays(id), position);
  if (const Margin* margins = context.translation.columns.margins(id)) {
    value.margin = load_margin(context, value, *margins, position);
  }
  return value;
}

Scalars computed_cell(Lowering& context, ColumnId id, Term row) {
  const Checkpoint checkpoint(context);
  context.enter_row(id.table, row);
  return context.lower(*context.model[id].formula);
}

}  // namespace tare::plan
