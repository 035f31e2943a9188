// Asks which branch, which row and which items a formula really used.
#include "runtime/analysis/explain/walk.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/terms/layout.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {
namespace {

const Binding* binding_of(const Bindings& bindings, const Expr* variable) {
  const auto found = std::find_if(bindings.rbegin(), bindings.rend(), [&](const Binding& one) {
    return one.variable.get() == variable;
  });
  return found == bindings.rend() ? nullptr : &*found;
}

}  // namespace

bool Part::has_value() const {
  return formula->type.runs == Runs::None &&
         std::ranges::all_of(formula->free_variables,
                             [&](const Expr* free) { return binding_of(bindings, free); });
}

std::optional<std::vector<Word>> FormulaWalk::words_of(const ExprPtr& formula,
                                                       const Bindings& bindings) {
  if (!Part{formula, bindings}.has_value()) return {};
  Answer answer = formula->op == Op::Variable ? Answer{binding_of(bindings, formula.get())->words}
                                              : inquiry_.ask(formula, kExplainStage, bindings);
  if (answer.fault || (formula->type.optional && answer.words.back() != 0)) return {};
  return std::move(answer.words);
}

std::optional<RowCell> FormulaWalk::cell_of(const Part& part) {
  const Expr& formula = *part.formula;
  if (formula.op != Op::Column) return {};
  const auto row = words_of(formula.operands[0], part.bindings);
  if (!row) return {};
  return RowCell{{formula.table, static_cast<int>(formula.index)}, row->front()};
}

FormulaWalk::Identity FormulaWalk::identity_of(const Part& part) {
  if (part.formula->op == Op::Let) return {&model_.lets[part.formula->index], {}};
  if (const auto cell = cell_of(part)) return {&model_[cell->column], {cell->row}};
  const Expr* formula =
      part.formula->op == Op::Named ? part.formula->operands[0].get() : part.formula.get();
  std::vector<Word> words{part.formula->op == Op::Named};
  for (const Expr* free : formula->free_variables) {
    if (const Binding* binding = binding_of(part.bindings, free))
      words.insert(words.end(), binding->words.begin(), binding->words.end());
  }
  return {formula, std::move(words)};
}

std::string FormulaWalk::name_of(const RowCell& cell) {
  return fmt::format("{}.{}.{}", model_.tables[cell.column.table].name,
                     inquiry_.key_of_row(cell.column.table, cell.row), model_[cell.column].name);
}

ExprPtr FormulaWalk::as_read(const ExprPtr& formula) {
  const bool is_from_unit = formula->op == Op::If && (*formula)[0].op == Op::IsSet;
  const Expr& cell = is_from_unit ? (*formula)[1] : *formula;
  if (cell.op != Op::SourceCell) return formula;
  ExprPtr& read = inherited_reads_[formula];
  if (!read)
    read = build::column(model_, cell.operands[0], static_cast<int>(cell.index), formula->span);
  return read;
}

Parts FormulaWalk::parts_of(const Part& part) {
  const Expr& formula = *part.formula;
  std::vector<ExprPtr> operands = formula.operands;
  if (formula.op == Op::Let) return {{{model_.lets[formula.index].formula}}};
  if (formula.op == Op::Require) operands.resize(1);
  if (formula.op == Op::If) {
    if (const auto condition = words_of(operands[0], part.bindings))
      operands.erase(operands.begin() + (condition->front() != 0 ? 2 : 1));
  }
  if (formula.op == Op::Fallback && words_of(operands[0], part.bindings)) operands.resize(1);
  if (formula.binds_variable()) {
    if (auto items = items_of(part)) return std::move(*items);
  }
  Parts parts;
  for (const ExprPtr& operand : operands) parts.found.push_back({as_read(operand), part.bindings});
  if (formula.op == Op::Column) add_cell(part, parts);
  if (formula.op == Op::Rows) add_row_choice(model_.tables[formula.table], parts);
  return parts;
}

void FormulaWalk::add_row_choice(const Table& table, Parts& parts) const {
  for (const Clause& clause : table.clauses) {
    parts.found.push_back({.formula = clause.source, .filter = true});
    parts.found.push_back({.formula = clause.filter, .filter = true});
  }
  for (const int param : table.loading_params)
    parts.found.push_back({.formula = build::param(model_, param), .filter = true});
}

const ExprPtr& FormulaWalk::whole_column(ColumnId column) {
  ExprPtr& cells = whole_columns_[column];
  if (!cells) {
    const Clause rows = build::over_rows(model_, column.table);
    cells = build::each({&rows, 1}, build::column(model_, rows.variable, column.column));
  }
  return cells;
}

bool FormulaWalk::is_overridden(ColumnId column, Word row) {
  const Column& declared = model_[column];

  return declared.overridable &&
         words_of(declared.formula->operands.front(), {{model_.tables[column.table].self, {row}}})
             .has_value();
}

void FormulaWalk::add_cell(const Part& part, Parts& parts) {
  const Table& table = model_.tables[part.formula->table];
  const Column& column = table.columns[part.formula->index];
  const auto cell = cell_of(part);
  if (cell && column.is_param()) return;
  if (!cell) {
    if (Part{part.formula->operands[0], part.bindings}.has_value()) return;
    // A row that changes during a sim is unknown, but the params that its cells read are not.
    if (column.formula && !column.is_param()) parts.found.push_back({column.formula});
    if (column.type.runs == Runs::None)
      parts.possible.push_back(
          {whole_column({part.formula->table, static_cast<int>(part.formula->index)})});
  } else if (column.overridable) {
    if (is_overridden(cell->column, cell->row)) return;
    parts.found.push_back({column.formula->operands.back(), {{table.self, {cell->row}}}});
  } else if (column.formula) {
    parts.found.push_back({column.formula, {{table.self, {cell->row}}}});
  } else if (column.clause >= 0) {
    parts.found.push_back({.formula = table.clauses[column.clause].source, .filter = true});
  } else if (!column.unit_cells.empty()) {
    const size_t source_rows = inquiry_.source_rows(cell->column.table);
    if (static_cast<size_t>(cell->row) < source_rows) return;
    // The formula does not explain a cell that was set to something else.
    const ExprPtr& written = column.unit_cells[cell->row - source_rows];
    if (plan::holds_lists(column.type) ||
        words_of(written, {}) == words_of(part.formula, part.bindings))
      parts.found.push_back({as_read(written)});
  }
}

std::optional<Parts> FormulaWalk::items_of(const Part& each) {
  const Clause clause = build::clause_of(*each.formula);
  // An item's lists would not outlast the next question.
  if (!each.has_value() || clause.source->type.runs != Runs::None ||
      plan::holds_lists(clause.variable->type))
    return {};
  ExprPtr& search = searches_[each.formula];
  if (!search) search = build::first(build::each({&clause, 1}, clause.variable), most_items_ + 1);
  const auto list = words_of(search, each.bindings);
  if (!list) return {};

  const auto count = static_cast<int64_t>((*list)[1]);
  const size_t stride = plan::word_kinds(clause.variable->type).size();
  // Rows and ranges speak for themselves, but other items got their values in the list's formula.
  const bool is_plain = clause.variable->type.is(TypeKind::Row) || clause.source->op == Op::Range;
  Parts parts{{{.formula = as_read(clause.source), .bindings = each.bindings, .filter = is_plain}},
              count > most_items_};
  for (int64_t at = 0; at < std::min(count, most_items_); ++at) {
    Bindings bindings = each.bindings;
    bindings.push_back(bindings_of({clause.variable}, address_in((*list)[0]) + (at * stride))[0]);
    parts.found.push_back({as_read(each.formula->operands[3]), bindings, clause.variable});
    parts.found.push_back(
        {.formula = as_read(clause.filter), .bindings = bindings, .filter = true});
  }
  return parts;
}

}  // namespace tare
