// Lowers the reading of a cell, and decides which columns are stored and which are written out
// where they are read.
#include <algorithm>
#include <unordered_set>

#include "compiler/model/build.h"
#include "compiler/lower/lowering.h"
#include "compiler/terms/layout.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;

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

bool are_few_operations(const std::vector<Term>& terms) {
  std::unordered_set<Term> seen;
  return std::ranges::all_of(terms, [&](Term term) { return count_operations(term, seen); });
}

Scalars Lowering::column(const Expr& expr) {
  const ColumnId id{expr.table, static_cast<int>(expr.index)};
  if (expr.op == Op::IsSet) {
    const Term flags =
        graph_.input({.what = Input::What::SetFlags, .index = id.table, .column = id.column});
    const Term unit = graph_.integer(static_cast<Word>(expr.value.as<double>()));
    return scalars_.of(expr.type, {graph_.load(Kind::Bool, flags, unit)});
  }
  const Scalars row = lower(expr[0]);
  Scalars value;
  if (expr.op == Op::Position) {
    const Term position =
        graph_.apply(KernelOp::ToFloat, position_of(expr[0].type.table, row.only()));
    value = scalars_.of(expr.type, {math_.add(position, graph_.number(1))});
  } else {
    const Checkpoint checkpoint(*this);
    const Term is_row = scalars_.usable(row);
    if (!is_row->is_true()) guards_.push_back(is_row);
    value = expr.op == Op::Column ? cell(id, row.only(), is_row)
                                  : load_cells(model_[id].type, source_arrays(id), row.only());
    // A missing row stands in as row 0, whose faults are not its own.
    value.fault = graph_.both(value.fault, is_row);
  }
  return scalars_.spread(scalars_.picked_by(std::move(value), row), {&row, 1}, false);
}

Scalars Lowering::cell(ColumnId id, Term row, Term is_row) {
  const Table& table = model_.tables[id.table];
  const Column& declared = model_[id];
  if (declared.clause >= 0 && table.is_grid()) {
    return item_at(*table.clauses[declared.clause].source,
                   grid_coordinates(id.table, row)[declared.clause]);
  }
  if (declared.clause >= 0) {
    const Checkpoint checkpoint(*this);
    const ExprPtr record = made_.emplace_back(build::variable("", table.combinations->type.item()));
    bind(*record, item_at(*table.combinations, row));
    return lower(*made_.emplace_back(build::field(record, declared.clause)));
  }
  if (declared.cycle >= 0 && declared.cycle == cycle_) return cycle_cell(id, row);
  if (declared.formula && declared.cycle < 0 && !declared.formula->simulates) {
    const bool is_streamed = table.is_grid() && table.clauses.size() > 1;
    // Inside a further loop the same cell would be worked out again and again.
    if (is_streamed) return computed_cell(id, row);
    if (row->innermost_level() <= 0 && is_cheap(id)) {
      // Each column of a long chain would otherwise go through all of those before it again.
      const auto known = translation_.for_every_row.find(id);
      const bool is_own_row = own_row_ == std::pair(id.table, row);
      return is_own_row && known != translation_.for_every_row.end() ? known->second
                                                                     : computed_cell(id, row);
    }
  }
  if (declared.formula && declared.cycle < 0) {
    if (std::optional<Scalars> alone = lone_cell(id, row, is_row)) return std::move(*alone);
  }
  const Term position = position_of(id.table, row);
  Scalars value = load_cells(declared.type, stored_arrays(id), position);
  if (const auto margins = translation_.stored_margins.find(id);
      margins != translation_.stored_margins.end()) {
    value.margin = load_margin(value, margins->second, position);
  }
  return value;
}

void Lowering::enter_row(int table, Term row) {
  Scope*& scope = row_scopes_[{table, row}];
  if (scope == nullptr) {
    scope_ = &scopes_.front();
    bind(*model_.tables[table].self, scalars_.of({}, {row}));
    scope = scope_;
  }
  scope_ = scope;
  depth_ = std::max(depth_, row->innermost_level() + 1);
}

Scalars Lowering::computed_cell(ColumnId id, Term row) {
  const Checkpoint checkpoint(*this);
  enter_row(id.table, row);
  return lower(*model_[id].formula);
}

// A cell that is not ready reads as a fault, and is noted so that it can be worked out first.
Scalars Lowering::cycle_cell(ColumnId id, Term row) {
  const Type& type = model_[id].type;
  std::vector<Term> arrays(cycle_kinds(type).size());
  for (int part = 0; part < std::ssize(arrays); ++part) {
    arrays[part] = graph_.input({Input::What::CycleCells, id.table, id.column, part});
  }
  const Term position = position_of(id.table, row);
  Scalars value = load_cells(type, arrays, position);
  const Term is_ready = graph_.load(
      Kind::Bool, graph_.input({Input::What::CycleDone, id.table, id.column}), position);
  const std::vector<ColumnId>& members = model_.cycles[cycle_];
  const Term member = graph_.integer(std::ranges::find(members, id) - members.begin());
  used_guards_ = true;
  const Term awaited = graph_.unless(guard_for(graph_, guards_, ~uint64_t{0}), is_ready);
  value.fault = graph_.either(value.fault, graph_.call(kernel::Routine::AwaitCell, Kind::Bool,
                                                       {member, position}, awaited));
  return value;
}

Scalars Lowering::load_cells(const Type& type, const std::vector<Term>& arrays, Term position) {
  const std::vector<Kind> kinds = cycle_kinds(type);
  std::vector<Term> cells;
  cells.reserve(kinds.size());
  for (size_t at = 0; at < kinds.size(); ++at) {
    cells.push_back(arrays[at]->is(Form::Constant) ? arrays[at]
                                                   : graph_.load(kinds[at], arrays[at], position));
  }
  return scalars_.from_cells(type, std::move(cells));
}

std::vector<Term> Lowering::source_arrays(ColumnId id) {
  const Type& type = model_[id].type;
  std::vector<Term> arrays;
  for (const Kind kind : word_kinds(type)) {
    const Input input{Input::What::Cells, id.table, id.column, static_cast<int>(arrays.size())};
    arrays.push_back(graph_.input(
        input, Kind::Int, kind == Kind::Float ? translation_.options.bounds(input) : Bounds{}));
  }
  arrays.resize(cycle_kinds(type).size(), graph_.boolean(false));
  return arrays;
}

const std::vector<Term>& Lowering::stored_arrays(ColumnId id) {
  if (const auto known = translation_.stored.find(id); known != translation_.stored.end()) {
    return known->second;
  }
  const Column& declared = model_[id];
  const std::string outer_name = graph_.name_stages(name_of(id));
  if (declared.cycle >= 0) {
    store_cycle(declared.cycle);
  } else if (declared.is_input()) {
    translation_.stored[id] = declared.unit_cells.empty() ? source_arrays(id) : with_units(id);
  } else {
    const Scalars value = every_row(id);
    // Every reader shares the arrays, so their length must not depend on this one's guards.
    const Term count = Lowering(translation_).row_count(id.table).only();
    if (value.margin.is_set())
      translation_.stored_margins[id] = tabulated_margin(value, declared.type, count);
    translation_.stored[id] = tabulated(value, declared.type, count);
  }
  graph_.name_stages(outer_name);
  return translation_.stored[id];
}

// Arrays of `value` for each variable 0 below `count`, as `load_cells` takes them.
std::vector<Term> Lowering::tabulated(const Scalars& value, const Type& type, Term count) {
  std::vector<Term> cells = scalars_.cells(value, type);
  std::vector<Term> varying = cells;
  // An empty table's stand-in row is all zeros, so a list's length must be stored with its
  // address even if every row's is the same.
  const auto needs_no_array = [&](Term term) {
    return term->is(Form::Constant) && !(term->kind == Kind::Int && holds_lists(type));
  };
  std::erase_if(varying, needs_no_array);
  const std::vector<Term> arrays = graph_.tabulate(count, varying, holds_lists(type));
  auto next = arrays.begin();
  for (Term& term : cells) {
    if (!needs_no_array(term)) term = *next++;
  }
  return cells;
}

std::vector<Term> Lowering::with_units(ColumnId id) {
  const Column& declared = model_[id];
  const std::vector<Kind> kinds = cycle_kinds(declared.type);
  std::vector<std::vector<Term>> units;
  units.reserve(declared.unit_cells.size());
  Lowering closed(translation_);
  for (const ExprPtr& formula : declared.unit_cells)
    units.push_back(scalars_.cells(closed.lower(*formula), declared.type));

  std::vector<Term> arrays = source_arrays(id);
  for (int part = 0; part < std::ssize(kinds); ++part) {
    if (arrays[part]->is(Form::Constant)) {
      if (std::ranges::all_of(units, [&](const auto& cells) { return cells[part]->is_false(); }))
        continue;
      arrays[part] = graph_.input({Input::What::Cells, id.table, id.column, part});
    }
    std::vector<Term> operands{arrays[part], row_count(id.table).only(),
                               graph_.integer(kinds[part] == Kind::Bool ? 1 : sizeof(Word)),
                               graph_.input({Input::What::SetFlags, id.table, id.column})};
    for (const std::vector<Term>& cells : units) operands.push_back(cells[part]);
    arrays[part] = graph_.call(kernel::Routine::ReplaceTail, Kind::Int, std::move(operands));
  }
  return arrays;
}

void Lowering::store_cycle(int cycle) {
  Node stage{.form = Form::Cycle, .value = cycle};
  for (const ColumnId id : model_.cycles[cycle]) {
    const std::vector<Term> cells = scalars_.cells(every_row(id, cycle), model_[id].type);
    stage.operands.push_back(Lowering(translation_).row_count(id.table).only());
    stage.operands.insert(stage.operands.end(), cells.begin(), cells.end());
    stage.results.insert(stage.results.end(), cells.size(), Kind::Int);
  }
  const Term solved = graph_.make(std::move(stage));
  Word next = 0;
  for (const ColumnId id : model_.cycles[cycle]) {
    std::vector<Term>& arrays = translation_.stored[id];
    arrays.resize(cycle_kinds(model_[id].type).size());
    for (Term& array : arrays) array = graph_.result(solved, next++);
  }
}

bool Lowering::is_cheap(ColumnId id) {
  if (!translation_.is_cheap.contains(id)) {
    const std::string outer_name = graph_.name_stages(name_of(id));
    const bool few = are_few_operations(scalars_.cells(every_row(id), model_[id].type));
    translation_.is_cheap[id] = few;
    graph_.name_stages(outer_name);
  }
  return translation_.is_cheap[id];
}

std::string Lowering::name_of(ColumnId id) const {
  return model_.tables[id.table].name + "." + model_[id].name;
}

// The column's formula for the row at position variable 0.
Scalars Lowering::every_row(ColumnId id, int cycle) {
  Lowering rows(translation_, 1, cycle);
  if (cycle >= 0) return rows.computed_cell(id, rows.row_at(id.table, graph_.variable(0)));
  rows.bound_outermost(rows.row_count(id.table).only());
  rows.own_row_ = {id.table, rows.row_at(id.table, graph_.variable(0))};
  Scalars value = rows.computed_cell(id, rows.own_row_.second);
  if (!rows.used_guards_) translation_.for_every_row[id] = value;
  return value;
}

}  // namespace tare::plan
