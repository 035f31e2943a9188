// Works out one cell of a stored column without the others. It is planned as a column of one row,
// so it takes the same loops and indexes as the whole column would, and has the same bits.
#include "compiler/lower/lone_cells.h"

#include "compiler/lower/cells.h"
#include "compiler/lower/column_store.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"
#include "compiler/lower/rows.h"

namespace tare::plan {
namespace {

// A column that is asked for in more rows than this is stored.
constexpr size_t kMostLoneCellsInColumn = 16;

// None if the row differs from one turn of a loop to the next.
std::optional<LoneRow> lone_row(Lowering& context, int table, Term row, Term is_row) {
  Graph& graph = context.graph;
  const Term zero = graph.integer(0);
  const auto count_if = [&](Term wanted) { return graph.select(wanted, graph.integer(1), zero); };
  // What stands in for a missing row must not be one that a `where` left out.
  const auto kept = [&](Term any) {
    return row_at(context, table, position_of(context, table, any));
  };
  const uint64_t free = row->free | is_row->free;
  if (free == 0) return LoneRow{kept(row), count_if(is_row)};
  if (free != level_bit(0) || context.site.lone.count == nullptr) return {};
  if (row == context.lone_in_loop && is_row->is_true()) return context.site.lone;
  const auto at_first = [&](Term term) {
    return graph.substitute(term, {{graph.variable(0), zero}});
  };
  const Term is_asked = graph.apply(kernel::Op::IntLess, zero, context.site.lone.count);
  return LoneRow{kept(at_first(row)), count_if(graph.both(is_asked, at_first(is_row)))};
}

}  // namespace

std::optional<Scalars> LoneCells::cell(Lowering& context, ColumnId id, Term row, Term is_row) {
  Graph& graph = context.graph;
  if (left_ == 0 || context.cycle >= 0) return {};
  const std::optional<LoneRow> lone = lone_row(context, id.table, row, is_row);
  if (!lone) return {};
  std::map<LoneRow, Scalars>& known = known_[id];
  if (const auto found = known.find(*lone); found != known.end()) return found->second;
  if (known.size() >= kMostLoneCellsInColumn) return {};
  --left_;

  const std::string outer_name = graph.name_stages(context.translation.name_of(id));
  Lowering alone(context.translation, 1);
  alone.ask_once(lone->count);
  alone.site.lone.row = lone->row;
  // Read from an array, the row counts as varying, just as it does in the whole column.
  alone.lone_in_loop =
      graph.load(Kind::Int, graph.tabulate(lone->count, {lone->row}).front(), graph.variable(0));
  const Scalars value = computed_cell(alone, id, alone.lone_in_loop);
  const Term first = graph.integer(0);
  Scalars cell = load_cells(context, context.model[id].type,
                            tabulated(context, value, context.model[id].type, lone->count), first);
  cell.margin = load_margin(
      context, cell, tabulated_margin(context, value, context.model[id].type, lone->count), first);
  graph.name_stages(outer_name);
  return known[*lone] = cell;
}

}  // namespace tare::plan
