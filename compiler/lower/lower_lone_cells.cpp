// Works out one cell of a stored column without the others. It is planned as a column of one row,
// so it takes the same loops and indexes as the whole column would, and has the same bits.
#include "compiler/lower/lowering.h"

namespace tare::plan {
namespace {

// A column that is asked for in more rows than this is stored.
constexpr size_t kMostLoneCellsInColumn = 16;

}  // namespace

// None if the row differs from one turn of a loop to the next.
std::optional<LoneRow> Lowering::lone_row(int table, Term row, Term is_row) {
  const Term zero = graph_.integer(0);
  const auto count_if = [&](Term wanted) { return graph_.select(wanted, graph_.integer(1), zero); };
  // What stands in for a missing row must not be one that a `where` left out.
  const auto kept = [&](Term any) { return row_at(table, position_of(table, any)); };
  const uint64_t free = row->free | is_row->free;
  if (free == 0) return LoneRow{kept(row), count_if(is_row)};
  if (free != level_bit(0) || lone_.count == nullptr) return {};
  if (row == lone_in_loop_ && is_row->is_true()) return lone_;
  const auto at_first = [&](Term term) {
    return graph_.substitute(term, {{graph_.variable(0), zero}});
  };
  const Term is_asked = graph_.apply(kernel::Op::IntLess, zero, lone_.count);
  return LoneRow{kept(at_first(row)), count_if(graph_.both(is_asked, at_first(is_row)))};
}

std::optional<Scalars> Lowering::lone_cell(ColumnId id, Term row, Term is_row) {
  if (translation_.lone_cells_left == 0 || cycle_ >= 0) return {};
  const std::optional<LoneRow> lone = lone_row(id.table, row, is_row);
  if (!lone) return {};
  std::map<LoneRow, Scalars>& known = translation_.lone_cells[id];
  if (const auto found = known.find(*lone); found != known.end()) return found->second;
  if (known.size() >= kMostLoneCellsInColumn) return {};
  --translation_.lone_cells_left;

  const std::string outer_name = graph_.name_stages(name_of(id));
  Lowering alone(translation_, 1);
  alone.ask_once(lone->count);
  alone.lone_.row = lone->row;
  // Read from an array, the row counts as varying, just as it does in the whole column.
  alone.lone_in_loop_ =
      graph_.load(Kind::Int, graph_.tabulate(lone->count, {lone->row}).front(), graph_.variable(0));
  const Scalars value = alone.computed_cell(id, alone.lone_in_loop_);
  const Term first = graph_.integer(0);
  Scalars cell = load_cells(model_[id].type, tabulated(value, model_[id].type, lone->count), first);
  cell.margin = load_margin(cell, tabulated_margin(value, model_[id].type, lone->count), first);
  graph_.name_stages(outer_name);
  return known[*lone] = cell;
}

}  // namespace tare::plan
