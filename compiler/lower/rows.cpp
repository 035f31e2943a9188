// Lowers a table's rows: how many there are, their order, and finding one by its key.
//
// A stored table's row is its position. A grid, which is a generated table whose lists do not
// depend on each other, is never stored: its row is one number made from a coordinate for each
// list.
#include "compiler/lower/rows.h"

#include <algorithm>
#include <utility>

#include "compiler/lower/cells.h"
#include "compiler/lower/items.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/lowering.h"
#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "support/diagnostics/limits.h"

namespace tare::plan {
namespace {

using KernelOp = kernel::Op;
using kernel::Routine;

Scalars grid_size(Lowering& context, int table) {
  Graph& graph = context.graph;
  Scalars size = context.scalars.of({}, {});
  Term product = graph.number(1);
  for (const Clause& clause : context.model.tables[table].clauses) {
    const Scalars length = length_of(context, *clause.source);
    product = context.math.multiply(product, graph.apply(KernelOp::ToFloat, length.only()));
    size.fault = graph.either(size.fault, length.fault);
    size.parts = {length.only()};
  }
  if (context.model.tables[table].clauses.size() == 1) return size;
  size.fault =
      graph.either(size.fault, graph.apply(KernelOp::Less, graph.number(limits::kRows), product));
  size.parts = {graph.select(size.fault, graph.integer(0), graph.apply(KernelOp::ToInt, product))};
  return size;
}

Term grid_row(Lowering& context, int table, const std::vector<Term>& coordinates) {
  const std::vector<Clause>& clauses = context.model.tables[table].clauses;
  Term row = coordinates.front();
  for (size_t at = 1; at < coordinates.size(); ++at) {
    const Term before = context.graph.apply(KernelOp::IntMultiply, row,
                                            length_of(context, *clauses[at].source).only());
    row = context.graph.apply(KernelOp::IntAdd, before, coordinates[at]);
  }
  return row;
}

// `keys` are over variable 0.
Term dictionary_of(Lowering& context, Term count, const std::vector<Scalars>& keys) {
  Graph& graph = context.graph;
  std::vector<Term> words{graph.boolean(true)};
  for (const Scalars& key : keys) {
    const std::vector<Term> its_words = context.scalars.key_words(key);
    words.insert(words.end(), its_words.begin(), its_words.end());
  }
  std::vector<Term> operands = graph.tabulate(count, words);
  operands.insert(operands.begin(), count);
  return graph.call_several(Routine::MakeDictionary, std::vector(3, Kind::Int),
                            std::move(operands));
}

Term find_group(Lowering& context, Term dictionary, const std::vector<Scalars>& keys, Term& found) {
  Graph& graph = context.graph;
  std::vector<Term> operands{graph.result(dictionary, 0)};
  for (const Scalars& key : keys) {
    const std::vector<Term> words = context.scalars.key_words(key);
    operands.insert(operands.end(), words.begin(), words.end());
  }
  const Term group = graph.call(Routine::FindGroup, Kind::Int, std::move(operands));
  const Term absent = graph.apply(KernelOp::IntLess, group, graph.integer(0));
  found = graph.unless(found, absent);
  return graph.select(absent, graph.integer(0), group);
}

// The index of `key` in a closed list of distinct items. Where it is not there, 0, and `found` is
// cleared.
Term find_in_list(Lowering& context, const Expr& list_or_name, const Scalars& key, Term& found) {
  Graph& graph = context.graph;
  const Expr& list = underlying(context.model, list_or_name);
  if (list.op == Op::Rows) return position_of(context, list.table, key.only());
  const Term length = length_of(context, list).only();
  if (list.op != Op::Range) {
    return find_group(context,
                      dictionary_of(context, length, {item_at(context, list, graph.variable(0))}),
                      {key}, found);
  }
  const Term nearest = graph.apply(KernelOp::RoundEven, key.only());
  const Term offset =
      graph.apply(KernelOp::Subtract, nearest, item_at(context, list, graph.integer(0)).only());
  // A fraction is a key to 12 digits, as in any other table. Whole numbers need no call.
  const Term is_fraction = nearest == key.only()
                               ? graph.boolean(false)
                               : graph.negation(graph.apply(KernelOp::Equal, key.only(), nearest));
  const auto as_key = [&](Term number) {
    return graph.call(Routine::NumberKey, Kind::Int, {number}, is_fraction);
  };
  const Term is_nearest =
      graph.either(graph.negation(is_fraction),
                   graph.apply(KernelOp::IntEqual, as_key(key.only()), as_key(nearest)));
  const Term inside = graph.both(
      is_nearest,
      graph.both(graph.apply(KernelOp::LessEqual, graph.number(0), offset),
                 graph.apply(KernelOp::Less, offset, graph.apply(KernelOp::ToFloat, length))));
  found = graph.both(found, inside);
  return graph.select(inside, graph.apply(KernelOp::ToInt, offset), graph.integer(0));
}

Scalars find_in_grid(Lowering& context, int table, const std::vector<Scalars>& keys, Term& found) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Checkpoint checkpoint(context);
  const std::vector<Clause>& clauses = context.model.tables[table].clauses;
  Scalars row = scalars.of({}, {});
  row.fault = grid_size(context, table).fault;
  std::vector<Term> coordinates;
  for (size_t at = 0; at < clauses.size(); ++at) {
    const Clause& clause = clauses[at];
    coordinates.push_back(find_in_list(context, *clause.source, keys[at], found));
    found = graph.both(found, scalars.usable(keys[at]));
    context.bind(*clause.variable, item_at(context, *clause.source, coordinates.back()));
    const Scalars passes = context.lower(*clause.filter);
    row.fault = graph.either(row.fault, graph.both(found, passes.fault));
    row = scalars.picked_by(std::move(row), passes);
    found = graph.both(found, scalars.holds(passes));
  }
  row.parts = {grid_row(context, table, coordinates)};
  return row;
}

// The first keys of a stored table, over variable 0.
std::vector<Scalars> key_cells(Lowering& context, int table, size_t how_many) {
  std::vector<Scalars> cells;
  cells.reserve(how_many);
  for (size_t at = 0; at < how_many; ++at) {
    const ColumnId key{table, context.model.tables[table].keys[at]};
    cells.push_back(
        read_cell(context, key, context.graph.variable(0), context.graph.boolean(true)));
    if (!context.model[key].type.is(TypeKind::List)) continue;
    // Equal lists need not be in one place, but they read the same.
    const Checkpoint checkpoint(context);
    context.enter_row(table, context.graph.variable(0));
    const ExprPtr list = build::column(context.model, context.model.tables[table].self, key.column);
    cells.back() = context.lower(*context.keep(build::key_text(context.model, list)));
  }
  return cells;
}

Scalars lower_find(Lowering& context, const Expr& expr) {
  ScalarOps& scalars = context.scalars;
  const Table& table = context.model.tables[expr.table];
  const std::vector<Scalars> keys = context.lower_operands(expr);
  Term found = context.graph.boolean(true);
  Scalars row = scalars.of(expr.type, {});
  if (table.is_grid()) {
    row = find_in_grid(context, expr.table, keys, found);
    // A row that must be there is the same row in any sample.
    if (!expr.lenient) row.margin = {};
    for (const Scalars& key : keys) row = scalars.picked_by(std::move(row), key);
  } else if (table.keys.empty()) {
    const ExprPtr rows = context.keep(build::rows(context.model, expr.table));
    Expr item = *build::item(rows, expr.operands[0]);
    item.lenient = expr.lenient;
    return context.lower(*context.keep(make(std::move(item))));
  } else {
    const Scalars count = row_count(context, expr.table);
    row.parts = {find_group(
        context,
        dictionary_of(context, count.only(), key_cells(context, expr.table, table.keys.size())),
        keys, found)};
    row.fault = count.fault;
  }
  return scalars.found(scalars.spread(std::move(row), keys, false), context.graph.negation(found),
                       expr.lenient);
}

// Rows that share all keys but the last may lie anywhere in a stored table.
Term neighbour_in_group(Lowering& context, int table, Term row, Word offset, Term& found) {
  Graph& graph = context.graph;
  const Term count = row_count(context, table).only();
  const Term dictionary = dictionary_of(
      context, count, key_cells(context, table, context.model.tables[table].keys.size() - 1));
  const Term groups = graph.result(dictionary, 2);
  const Term listed = graph.call_several(Routine::ListMembers, {Kind::Int, Kind::Int},
                                         {count, groups, graph.result(dictionary, 1)});
  const auto add = [&](Term a, Term b) { return graph.apply(KernelOp::IntAdd, a, b); };
  const Term group = graph.select(graph.apply(KernelOp::IntLess, row, count),
                                  graph.load(Kind::Int, groups, row), graph.integer(0));
  const Term start = graph.load(Kind::Int, graph.result(listed, 0), group);
  const Term size = graph.apply(
      KernelOp::IntSubtract,
      graph.load(Kind::Int, graph.result(listed, 0), add(group, graph.integer(1))), start);
  const Term members = add(graph.result(listed, 1),
                           graph.apply(KernelOp::IntMultiply, start, graph.integer(sizeof(Word))));
  const Term index =
      add(graph.call(Routine::CountBelow, Kind::Int, {members, size, row}), graph.integer(offset));
  found = graph.both(graph.apply(KernelOp::IntLess, graph.integer(-1), index),
                     graph.apply(KernelOp::IntLess, index, size));
  return graph.select(found,
                      graph.load(Kind::Int, members, graph.select(found, index, graph.integer(0))),
                      graph.integer(0));
}

Scalars lower_neighbour(Lowering& context, const Expr& expr) {
  Graph& graph = context.graph;
  ScalarOps& scalars = context.scalars;
  const Scalars from = context.lower(expr[0]);
  const int table = expr[0].type.table;
  const Table& declared = context.model.tables[table];
  const Word offset = expr.op == Op::Next ? 1 : -1;
  Term found = graph.boolean(true);
  const auto moved = [&](Term index, Term count) {
    const Term next = graph.apply(KernelOp::IntAdd, index, graph.integer(offset));
    found = offset < 0 ? graph.apply(KernelOp::IntLess, graph.integer(0), index)
                       : graph.apply(KernelOp::IntLess, next, count);
    return graph.select(found, next, graph.integer(0));
  };

  Term row = nullptr;
  if (declared.is_grid() && kept_rows(context, table) == nullptr) {
    std::vector<Term> coordinates = grid_coordinates(context, table, from.only());
    coordinates.back() =
        moved(coordinates.back(), length_of(context, *declared.clauses.back().source).only());
    row = grid_row(context, table, coordinates);
  } else if (declared.is_grid()) {
    row = row_at(context, table,
                 moved(position_of(context, table, from.only()), row_count(context, table).only()));
    const std::vector<Term> here = grid_coordinates(context, table, from.only());
    const std::vector<Term> there = grid_coordinates(context, table, row);
    for (size_t at = 0; at + 1 < here.size(); ++at) {
      found = graph.both(found, graph.apply(KernelOp::IntEqual, here[at], there[at]));
    }
  } else if (declared.keys.size() < 2) {
    row = moved(from.only(), row_count(context, table).only());
  } else {
    row = neighbour_in_group(context, table, from.only(), offset, found);
  }
  return scalars.found(scalars.spread(scalars.of(expr.type, {row}), {&from, 1}, false),
                       graph.negation(found), true);
}

}  // namespace

Scalars row_count(Lowering& context, int table) {
  const Table& declared = context.model.tables[table];
  if (declared.combinations) return length_of(context, *declared.combinations);
  if (!declared.is_grid()) {
    return context.scalars.of(
        {}, {context.graph.input({.what = Input::What::RowCount, .index = table})});
  }
  const Collected* kept = kept_rows(context, table);
  return kept != nullptr ? Scalars{{kept->length}, context.graph.boolean(false), kept->fault}
                         : grid_size(context, table);
}

Term row_at(Lowering& context, int table, Term position) {
  Graph& graph = context.graph;
  const Collected* kept = kept_rows(context, table);
  if (kept == nullptr) return position;
  const Term is_empty = graph.apply(KernelOp::IntEqual, kept->length, graph.integer(0));
  return graph.load(Kind::Int, graph.select(is_empty, graph.input({}), kept->address), position);
}

Term position_of(Lowering& context, int table, Term row) {
  Graph& graph = context.graph;
  const Collected* kept = kept_rows(context, table);
  if (kept == nullptr) return row;
  if (row->is(Form::Load) && row == row_at(context, table, row->operands[1]))
    return row->operands[1];
  const Term below = graph.call(Routine::CountBelow, Kind::Int, {kept->address, kept->length, row});
  return graph.select(graph.apply(KernelOp::IntLess, below, kept->length), below, graph.integer(0));
}

const Collected* kept_rows(Lowering& context, int table) {
  const Table& declared = context.model.tables[table];
  const auto is_filtered = [](const Clause& clause) { return !build::is_true(*clause.filter); };
  if (!declared.is_grid() || std::ranges::none_of(declared.clauses, is_filtered)) return nullptr;
  if (!context.translation.kept_rows.contains(table)) {
    const std::string outer_name = context.graph.name_stages("rows of " + declared.name);
    const ExprPtr rows = build::rows(context.model, table);
    const Scalars list = Lowering(context.translation).lower(*rows);
    context.translation.kept_rows[table] = {list.parts[0], list.parts[1], list.fault};
    context.graph.name_stages(outer_name);
  }
  return &context.translation.kept_rows[table];
}

void add_grid_items(Lowering& context, Items& items, int table) {
  Graph& graph = context.graph;
  const Scopes::Mark outer = context.scopes.mark();
  const Term too_large = grid_size(context, table).fault;
  add_filter(context, items, {.holds = graph.negation(too_large), .fault = too_large});
  std::vector<Term> coordinates;
  const size_t first_step = items.nest.steps.size();
  for (const Clause& clause : context.model.tables[table].clauses) {
    add_loop(context, items, length_of(context, *clause.source), {});
    coordinates.push_back(graph.variable(context.site.depth - 1));
    context.bind(*clause.variable, item_at(context, *clause.source, coordinates.back()));
    add_filter(context, items, *clause.filter);
  }
  context.scopes.return_to(outer);
  items.item = context.scalars.of({}, {grid_row(context, table, coordinates)});
  // A row that only another sample would keep has no cells to read.
  const bool is_doubted = std::any_of(items.nest.steps.begin() + static_cast<ptrdiff_t>(first_step),
                                      items.nest.steps.end(),
                                      [](const Step& step) { return step.too_close != nullptr; });
  if (items.pass.possible && is_doubted) {
    const Term row = items.item.only();
    items.item.margin.unsure = graph.negation(graph.apply(
        KernelOp::IntEqual, row, row_at(context, table, position_of(context, table, row))));
  }
}

std::vector<Term> grid_coordinates(Lowering& context, int table, Term row) {
  Graph& graph = context.graph;
  const std::vector<Clause>& clauses = context.model.tables[table].clauses;
  std::vector<Term> coordinates(clauses.size());
  for (size_t at = clauses.size() - 1; at > 0; --at) {
    const Term length = length_of(context, *clauses[at].source).only();
    // Nearly every row was just put together by `grid_row`, and need not be divided.
    if (row->is(KernelOp::IntAdd) && row->operands[0]->is(KernelOp::IntMultiply) &&
        row->operands[0]->operands[1] == length) {
      coordinates[at] = row->operands[1];
      row = row->operands[0]->operands[0];
      continue;
    }
    // Rows are far below 2^53, so a float divides them exactly. An empty list gives 0.
    const Term quotient = graph.apply(
        KernelOp::ToInt, graph.apply(KernelOp::Divide, graph.apply(KernelOp::ToFloat, row),
                                     graph.apply(KernelOp::ToFloat, length)));
    coordinates[at] = graph.apply(KernelOp::IntSubtract, row,
                                  graph.apply(KernelOp::IntMultiply, quotient, length));
    row = quotient;
  }
  coordinates.front() = row;
  return coordinates;
}

Scalars lower_row(Lowering& context, const Expr& expr) {
  switch (static_cast<RowOp>(expr.op)) {
    case RowOp::Column:
    case RowOp::Position:
    case RowOp::SourceCell:
    case RowOp::IsSet:
      return lower_cell(context, expr);
    case RowOp::Find:
      return lower_find(context, expr);
    case RowOp::Previous:
    case RowOp::Next:
      return lower_neighbour(context, expr);
  }
  unexpected(expr.op);
}

}  // namespace tare::plan
