// Stores columns as arrays.
#include "compiler/lower/column_store.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/lower/cells.h"
#include "compiler/lower/lowering.h"
#include "compiler/lower/margins/margins.h"
#include "compiler/lower/rows.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

constexpr size_t kFewOperations = 400;

// Closed work is done once wherever it stands, so only what depends on a row counts as a loop.
bool count_operations(Term term, std::unordered_set<Term>& seen) {
  if (term->operands.empty() || term->is_stage() || !seen.insert(term).second) return true;
  if (term->is_loop()) return term->is_closed();
  if (seen.size() > kFewOperations) return false;
  return std::ranges::all_of(term->operands,
                             [&](Term operand) { return count_operations(operand, seen); });
}

}  // namespace

Scalars load_cells(Lowering& context, const Type& type, const std::vector<Term>& arrays,
                   Term position) {
  const std::vector<Kind> kinds = cycle_kinds(type);
  std::vector<Term> cells;
  cells.reserve(kinds.size());
  for (size_t at = 0; at < kinds.size(); ++at) {
    cells.push_back(arrays[at]->is(Form::Constant)
                        ? arrays[at]
                        : context.graph.load(kinds[at], arrays[at], position));
  }
  return context.scalars.from_cells(type, std::move(cells));
}

std::vector<Term> source_arrays(Lowering& context, ColumnId id) {
  const Type type = context.model[id].cell_type();
  std::vector<Term> arrays;
  for (const Kind kind : word_kinds(type)) {
    const Input input{Input::What::Cells, id.table, id.column, static_cast<int>(arrays.size())};
    arrays.push_back(context.graph.input(
        input, Kind::Int,
        kind == Kind::Float ? context.translation.options.bounds(input) : Bounds{}));
  }
  arrays.resize(cycle_kinds(type).size(), context.graph.boolean(false));
  return arrays;
}

std::vector<Term> tabulated(Lowering& context, const Scalars& value, const Type& type, Term count) {
  std::vector<Term> cells = context.scalars.cells(value, type);
  std::vector<Term> varying = cells;
  // An empty table's stand-in row is all zeros, so a list's length must be stored with its
  // address even if every row's is the same.
  const auto needs_no_array = [&](Term term) {
    return term->is(Form::Constant) && !(term->kind == Kind::Int && holds_lists(type));
  };
  std::erase_if(varying, needs_no_array);
  const std::vector<Term> arrays = context.graph.tabulate(count, varying, holds_lists(type));
  auto next = arrays.begin();
  for (Term& term : cells) {
    if (!needs_no_array(term)) term = *next++;
  }
  return cells;
}

const std::vector<Term>& ColumnStore::arrays(ColumnId id) {
  Lowering context(translation_);
  if (const auto known = arrays_.find(id); known != arrays_.end()) {
    return known->second;
  }
  const Column& declared = context.model[id];
  const std::string outer_name = context.graph.name_stages(translation_.name_of(id));
  if (declared.cycle >= 0) {
    store_cycle(declared.cycle);
  } else if (declared.is_input()) {
    arrays_[id] = declared.unit_cells.empty() ? source_arrays(context, id) : with_units(id);
  } else {
    const Scalars value = every_row(id);
    const Term count = row_count(context, id.table).only();
    if (value.margin.is_set())
      margins_[id] = tabulated_margin(context, value, declared.type, count);
    arrays_[id] = tabulated(context, value, declared.type, count);
  }
  context.graph.name_stages(outer_name);
  return arrays_[id];
}

std::vector<Term> ColumnStore::with_units(ColumnId id) {
  Lowering context(translation_);
  Graph& graph = context.graph;
  const Column& declared = context.model[id];
  const std::vector<Kind> kinds = cycle_kinds(declared.type);
  std::vector<std::vector<Term>> units;
  units.reserve(declared.unit_cells.size());
  for (const ExprPtr& formula : declared.unit_cells)
    units.push_back(context.scalars.cells(context.lower(*formula), declared.type));

  std::vector<Term> arrays = source_arrays(context, id);
  for (int part = 0; part < std::ssize(kinds); ++part) {
    if (arrays[part]->is(Form::Constant)) {
      if (std::ranges::all_of(units, [&](const auto& cells) { return cells[part]->is_false(); }))
        continue;
      arrays[part] = graph.input({Input::What::Cells, id.table, id.column, part});
    }
    std::vector<Term> operands{arrays[part], row_count(context, id.table).only(),
                               graph.integer(kinds[part] == Kind::Bool ? 1 : sizeof(Word)),
                               graph.input({Input::What::SetFlags, id.table, id.column})};
    for (const std::vector<Term>& cells : units) operands.push_back(cells[part]);
    arrays[part] = graph.call(kernel::Routine::ReplaceTail, Kind::Int, std::move(operands));
  }
  return arrays;
}

void ColumnStore::store_cycle(int cycle) {
  Lowering context(translation_);
  Node stage{.form = Form::Cycle, .value = cycle};
  for (const ColumnId id : context.model.cycles[cycle]) {
    const std::vector<Term> cells =
        context.scalars.cells(every_row(id, cycle), context.model[id].type);
    stage.operands.push_back(row_count(context, id.table).only());
    stage.operands.insert(stage.operands.end(), cells.begin(), cells.end());
    stage.results.insert(stage.results.end(), cells.size(), Kind::Int);
  }
  const Term solved = context.graph.make(std::move(stage));
  Word next = 0;
  for (const ColumnId id : context.model.cycles[cycle]) {
    std::vector<Term>& arrays = arrays_[id];
    arrays.resize(cycle_kinds(context.model[id].type).size());
    for (Term& array : arrays) array = context.graph.result(solved, next++);
  }
}

bool ColumnStore::is_cheap(ColumnId id) {
  Lowering context(translation_);
  if (!is_cheap_.contains(id)) {
    const std::string outer_name = context.graph.name_stages(translation_.name_of(id));
    const bool few =
        are_few_operations(context.scalars.cells(every_row(id), context.model[id].type));
    is_cheap_[id] = few;
    context.graph.name_stages(outer_name);
  }
  return is_cheap_[id];
}

// The column's formula for the row at position variable 0.
Scalars ColumnStore::every_row(ColumnId id, int cycle) {
  Lowering rows(translation_, 1, cycle);
  const Term position = rows.graph.variable(0);
  if (cycle >= 0) return computed_cell(rows, id, row_at(rows, id.table, position));
  rows.bound_outermost(row_count(rows, id.table).only());
  rows.own_row = {id.table, row_at(rows, id.table, position)};
  Scalars value = computed_cell(rows, id, rows.own_row.second);
  if (!rows.used_guards) inlined_[id] = value;
  return value;
}

const Margin* ColumnStore::margins(ColumnId id) const {
  const auto found = margins_.find(id);
  return found == margins_.end() ? nullptr : &found->second;
}

const Scalars* ColumnStore::inlined(ColumnId id) const {
  const auto found = inlined_.find(id);
  return found == inlined_.end() ? nullptr : &found->second;
}

bool are_few_operations(const std::vector<Term>& terms) {
  std::unordered_set<Term> seen;
  return std::ranges::all_of(terms, [&](Term term) { return count_operations(term, seen); });
}

}  // namespace tare::plan
