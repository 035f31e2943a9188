// Lowers a table's rows: how many there are, their order, and finding one by its key.
//
// A stored table's row is its position. A grid, which is a generated table whose lists do not
// depend on each other, is never stored: its row is one number made from a coordinate for each
// list.
#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/lower/lowering.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {

using KernelOp = kernel::Op;
using kernel::Routine;

// Its one part is an int.
Scalars Lowering::row_count(int table) {
  const Table& declared = model_.tables[table];
  if (declared.combinations) return length_of(*declared.combinations);
  if (!declared.is_grid()) {
    return scalars_.of({}, {graph_.input({.what = Input::What::RowCount, .index = table})});
  }
  const Collected* kept = kept_rows(table);
  return kept != nullptr ? Scalars{{kept->length}, graph_.boolean(false), kept->fault}
                         : grid_size(table);
}

Term Lowering::row_at(int table, Term position) {
  const Collected* kept = kept_rows(table);
  if (kept == nullptr) return position;
  const Term is_empty = graph_.apply(KernelOp::IntEqual, kept->length, graph_.integer(0));
  return graph_.load(Kind::Int, graph_.select(is_empty, graph_.input({}), kept->address), position);
}

Term Lowering::position_of(int table, Term row) {
  const Collected* kept = kept_rows(table);
  if (kept == nullptr) return row;
  if (row->is(Form::Load) && row == row_at(table, row->operands[1])) return row->operands[1];
  const Term below =
      graph_.call(Routine::CountBelow, Kind::Int, {kept->address, kept->length, row});
  return graph_.select(graph_.apply(KernelOp::IntLess, below, kept->length), below,
                       graph_.integer(0));
}

// Null unless a `where` leaves gaps in the numbers of the table's rows.
const Collected* Lowering::kept_rows(int table) {
  const Table& declared = model_.tables[table];
  const auto is_filtered = [](const Clause& clause) { return !build::is_true(*clause.filter); };
  if (!declared.is_grid() || std::ranges::none_of(declared.clauses, is_filtered)) return nullptr;
  if (!translation_.kept_rows.contains(table)) {
    const std::string outer_name = graph_.name_stages("rows of " + declared.name);
    const ExprPtr rows = build::rows(model_, table);
    const Scalars list = Lowering(translation_).lower(*rows);
    translation_.kept_rows[table] = {list.parts[0], list.parts[1], list.fault};
    graph_.name_stages(outer_name);
  }
  return &translation_.kept_rows[table];
}

void Lowering::extend_grid(Items& items, int table) {
  Scope* const outer = scope_;
  const Term too_large = grid_size(table).fault;
  add_filter(items, {.holds = graph_.negation(too_large), .fault = too_large});
  std::vector<Term> coordinates;
  const size_t first_step = items.nest.steps.size();
  for (const Clause& clause : model_.tables[table].clauses) {
    add_loop(items, length_of(*clause.source), {});
    coordinates.push_back(graph_.variable(depth_ - 1));
    bind(*clause.variable, item_at(*clause.source, coordinates.back()));
    add_filter(items, *clause.filter);
  }
  scope_ = outer;
  items.item = scalars_.of({}, {grid_row(table, coordinates)});
  // A row that only other luck would keep has no cells to read.
  const bool is_doubted = std::any_of(items.nest.steps.begin() + static_cast<ptrdiff_t>(first_step),
                                      items.nest.steps.end(),
                                      [](const Step& step) { return step.too_close != nullptr; });
  if (items.pass.possible && is_doubted) {
    const Term row = items.item.only();
    items.item.margin.unsure = graph_.negation(
        graph_.apply(KernelOp::IntEqual, row, row_at(table, position_of(table, row))));
  }
}

Scalars Lowering::grid_size(int table) {
  Scalars size = scalars_.of({}, {});
  Term product = graph_.number(1);
  for (const Clause& clause : model_.tables[table].clauses) {
    const Scalars length = length_of(*clause.source);
    product = math_.multiply(product, graph_.apply(KernelOp::ToFloat, length.only()));
    size.fault = graph_.either(size.fault, length.fault);
    size.parts = {length.only()};
  }
  if (model_.tables[table].clauses.size() == 1) return size;
  size.fault = graph_.either(size.fault,
                             graph_.apply(KernelOp::Less, graph_.number(limits::kRows), product));
  size.parts = {
      graph_.select(size.fault, graph_.integer(0), graph_.apply(KernelOp::ToInt, product))};
  return size;
}

Term Lowering::grid_row(int table, const std::vector<Term>& coordinates) {
  const std::vector<Clause>& clauses = model_.tables[table].clauses;
  Term row = coordinates.front();
  for (size_t at = 1; at < coordinates.size(); ++at) {
    const Term before =
        graph_.apply(KernelOp::IntMultiply, row, length_of(*clauses[at].source).only());
    row = graph_.apply(KernelOp::IntAdd, before, coordinates[at]);
  }
  return row;
}

std::vector<Term> Lowering::grid_coordinates(int table, Term row) {
  const std::vector<Clause>& clauses = model_.tables[table].clauses;
  std::vector<Term> coordinates(clauses.size());
  for (size_t at = clauses.size() - 1; at > 0; --at) {
    const Term length = length_of(*clauses[at].source).only();
    // Nearly every row was just put together by `grid_row`, and need not be divided.
    if (row->is(KernelOp::IntAdd) && row->operands[0]->is(KernelOp::IntMultiply) &&
        row->operands[0]->operands[1] == length) {
      coordinates[at] = row->operands[1];
      row = row->operands[0]->operands[0];
      continue;
    }
    // Rows are far below 2^53, so a float divides them exactly. An empty list gives 0.
    const Term quotient = graph_.apply(
        KernelOp::ToInt, graph_.apply(KernelOp::Divide, graph_.apply(KernelOp::ToFloat, row),
                                      graph_.apply(KernelOp::ToFloat, length)));
    coordinates[at] = graph_.apply(KernelOp::IntSubtract, row,
                                   graph_.apply(KernelOp::IntMultiply, quotient, length));
    row = quotient;
  }
  coordinates.front() = row;
  return coordinates;
}

Scalars Lowering::find(const Expr& expr) {
  const Table& table = model_.tables[expr.table];
  const std::vector<Scalars> keys = lower_operands(expr);
  Term found = graph_.boolean(true);
  Scalars row = scalars_.of(expr.type, {});
  if (table.is_grid()) {
    row = find_in_grid(expr.table, keys, found);
    // A row that must be there is the same row with any luck.
    if (!expr.lenient) row.margin = {};
    for (const Scalars& key : keys) row = scalars_.picked_by(std::move(row), key);
  } else if (table.keys.empty()) {
    const ExprPtr rows = made_.emplace_back(build::rows(model_, expr.table));
    Expr item = *build::item(rows, expr.operands[0]);
    item.lenient = expr.lenient;
    return lower(*made_.emplace_back(make(std::move(item))));
  } else {
    const Scalars count = row_count(expr.table);
    row.parts = {find_group(dictionary_of(count.only(), key_cells(expr.table, table.keys.size())),
                            keys, found)};
    row.fault = count.fault;
  }
  return scalars_.found(scalars_.spread(std::move(row), keys, false), graph_.negation(found),
                      expr.lenient);
}

Scalars Lowering::find_in_grid(int table, const std::vector<Scalars>& keys, Term& found) {
  const Checkpoint checkpoint(*this);
  const std::vector<Clause>& clauses = model_.tables[table].clauses;
  Scalars row = scalars_.of({}, {});
  row.fault = grid_size(table).fault;
  std::vector<Term> coordinates;
  for (size_t at = 0; at < clauses.size(); ++at) {
    const Clause& clause = clauses[at];
    coordinates.push_back(find_in_list(*clause.source, keys[at], found));
    found = graph_.both(found, scalars_.usable(keys[at]));
    bind(*clause.variable, item_at(*clause.source, coordinates.back()));
    const Scalars passes = lower(*clause.filter);
    row.fault = graph_.either(row.fault, graph_.both(found, passes.fault));
    row = scalars_.picked_by(std::move(row), passes);
    found = graph_.both(found, holds(passes));
  }
  row.parts = {grid_row(table, coordinates)};
  return row;
}

// The index of `key` in a closed list of distinct items. Where it is not there, 0, and `found` is
// cleared.
Term Lowering::find_in_list(const Expr& list_or_name, const Scalars& key, Term& found) {
  const Expr& list = underlying(list_or_name);
  if (list.op == Op::Rows) return position_of(list.table, key.only());
  const Term length = length_of(list).only();
  if (list.op != Op::Range) {
    return find_group(dictionary_of(length, {item_at(list, graph_.variable(0))}), {key}, found);
  }
  const Term nearest = graph_.apply(KernelOp::RoundEven, key.only());
  const Term offset =
      graph_.apply(KernelOp::Subtract, nearest, item_at(list, graph_.integer(0)).only());
  // A fraction is a key to 12 digits, as in any other table. Whole numbers need no call.
  const Term is_fraction =
      nearest == key.only() ? graph_.boolean(false)
                            : graph_.negation(graph_.apply(KernelOp::Equal, key.only(), nearest));
  const auto as_key = [&](Term number) {
    return graph_.call(Routine::NumberKey, Kind::Int, {number}, is_fraction);
  };
  const Term is_nearest =
      graph_.either(graph_.negation(is_fraction),
                    graph_.apply(KernelOp::IntEqual, as_key(key.only()), as_key(nearest)));
  const Term inside = graph_.both(
      is_nearest,
      graph_.both(graph_.apply(KernelOp::LessEqual, graph_.number(0), offset),
                  graph_.apply(KernelOp::Less, offset, graph_.apply(KernelOp::ToFloat, length))));
  found = graph_.both(found, inside);
  return graph_.select(inside, graph_.apply(KernelOp::ToInt, offset), graph_.integer(0));
}

// `keys` are over variable 0.
Term Lowering::dictionary_of(Term count, const std::vector<Scalars>& keys) {
  std::vector<Term> words{graph_.boolean(true)};
  for (const Scalars& key : keys) {
    const std::vector<Term> its_words = scalars_.key_words(key);
    words.insert(words.end(), its_words.begin(), its_words.end());
  }
  std::vector<Term> operands = graph_.tabulate(count, words);
  operands.insert(operands.begin(), count);
  return graph_.call_several(Routine::MakeDictionary, std::vector(3, Kind::Int),
                             std::move(operands));
}

Term Lowering::find_group(Term dictionary, const std::vector<Scalars>& keys, Term& found) {
  std::vector<Term> operands{graph_.result(dictionary, 0)};
  for (const Scalars& key : keys) {
    const std::vector<Term> words = scalars_.key_words(key);
    operands.insert(operands.end(), words.begin(), words.end());
  }
  const Term group = graph_.call(Routine::FindGroup, Kind::Int, std::move(operands));
  const Term absent = graph_.apply(KernelOp::IntLess, group, graph_.integer(0));
  found = graph_.unless(found, absent);
  return graph_.select(absent, graph_.integer(0), group);
}

// The first keys of a stored table, over variable 0.
std::vector<Scalars> Lowering::key_cells(int table, size_t how_many) {
  std::vector<Scalars> cells;
  cells.reserve(how_many);
  for (size_t at = 0; at < how_many; ++at) {
    cells.push_back(
        cell({table, model_.tables[table].keys[at]}, graph_.variable(0), graph_.boolean(true)));
  }
  return cells;
}

Scalars Lowering::neighbour(const Expr& expr) {
  const Scalars from = lower(expr[0]);
  const int table = expr[0].type.table;
  const Table& declared = model_.tables[table];
  const Word offset = expr.op == Op::Next ? 1 : -1;
  Term found = graph_.boolean(true);
  const auto moved = [&](Term index, Term count) {
    const Term next = graph_.apply(KernelOp::IntAdd, index, graph_.integer(offset));
    found = offset < 0 ? graph_.apply(KernelOp::IntLess, graph_.integer(0), index)
                       : graph_.apply(KernelOp::IntLess, next, count);
    return graph_.select(found, next, graph_.integer(0));
  };

  Term row = nullptr;
  if (declared.is_grid() && kept_rows(table) == nullptr) {
    std::vector<Term> coordinates = grid_coordinates(table, from.only());
    coordinates.back() =
        moved(coordinates.back(), length_of(*declared.clauses.back().source).only());
    row = grid_row(table, coordinates);
  } else if (declared.is_grid()) {
    row = row_at(table, moved(position_of(table, from.only()), row_count(table).only()));
    const std::vector<Term> here = grid_coordinates(table, from.only());
    const std::vector<Term> there = grid_coordinates(table, row);
    for (size_t at = 0; at + 1 < here.size(); ++at) {
      found = graph_.both(found, graph_.apply(KernelOp::IntEqual, here[at], there[at]));
    }
  } else if (declared.keys.size() < 2) {
    row = moved(from.only(), row_count(table).only());
  } else {
    row = neighbour_in_group(table, from.only(), offset, found);
  }
  return scalars_.found(scalars_.spread(scalars_.of(expr.type, {row}), {&from, 1}, false),
                      graph_.negation(found), true);
}

// Rows that share all keys but the last may lie anywhere in a stored table.
Term Lowering::neighbour_in_group(int table, Term row, Word offset, Term& found) {
  const Term count = row_count(table).only();
  const Term dictionary =
      dictionary_of(count, key_cells(table, model_.tables[table].keys.size() - 1));
  const Term groups = graph_.result(dictionary, 2);
  const Term listed = graph_.call_several(Routine::ListMembers, {Kind::Int, Kind::Int},
                                          {count, groups, graph_.result(dictionary, 1)});
  const auto add = [&](Term a, Term b) { return graph_.apply(KernelOp::IntAdd, a, b); };
  const Term group = graph_.select(graph_.apply(KernelOp::IntLess, row, count),
                                   graph_.load(Kind::Int, groups, row), graph_.integer(0));
  const Term start = graph_.load(Kind::Int, graph_.result(listed, 0), group);
  const Term size = graph_.apply(
      KernelOp::IntSubtract,
      graph_.load(Kind::Int, graph_.result(listed, 0), add(group, graph_.integer(1))), start);
  const Term members = add(graph_.result(listed, 1), graph_.apply(KernelOp::IntMultiply, start,
                                                                  graph_.integer(sizeof(Word))));
  const Term index = add(graph_.call(Routine::CountBelow, Kind::Int, {members, size, row}),
                         graph_.integer(offset));
  found = graph_.both(graph_.apply(KernelOp::IntLess, graph_.integer(-1), index),
                      graph_.apply(KernelOp::IntLess, index, size));
  return graph_.select(
      found, graph_.load(Kind::Int, members, graph_.select(found, index, graph_.integer(0))),
      graph_.integer(0));
}

}  // namespace tare::plan
