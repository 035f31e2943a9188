// Finds the cell of a workbook that a knob stands for, and asks what its formulas say to a change.
#include <fmt/format.h>

#include "runtime/session/evaluator/evaluator.h"

namespace tare {

io::SourceCell Evaluator::source_cell(ColumnId column, const std::string& key) {
  if ((*model_)[column].is_param()) return {};
  inputs_.table(column.table);
  const TableData& data = *inputs_.data_of(column.table);
  if (!data.cell_of) return {};
  const auto row = static_cast<size_t>(row_with_key(column.table, key));
  return row < data.rows
             ? data.cell_of(row, model_->tables[column.table].cells_before(column.column))
             : io::SourceCell{};
}

void Evaluator::require_none_stale(ColumnId column, const std::string& key,
                                   const std::vector<Word>& words) {
  const io::SourceCell cell = source_cell(column, key);
  const auto set = set_cells_.find({column, key});
  if (!cell.source ||
      words ==
          (set != set_cells_.end()
               ? set->second.stored
               : inputs_.table(column.table).cell(column.column, row_with_key(column.table, key))))
    return;
  saved_results_.require_none_stale(cell, fmt::format("{}.{}.{}", model_->tables[column.table].name,
                                                      key, (*model_)[column].name));
}

std::optional<Diagnostic> Evaluator::formula_in(const Knob& knob) {
  const bool is_param = knob.param >= 0;
  if (is_param && (!model_->params[knob.param].source || !inputs_.can_read_param(knob.param)))
    return {};
  const ColumnId id = knob.cell.column;
  for (const io::SourceCell& cell : is_param ? inputs_.param_data(knob.param).cells
                                             : std::vector{source_cell(id, knob.cell.key)}) {
    if (!cell.holds_formula) continue;
    return saved_results_.formula_in(
        cell, is_param ? model_->params[knob.param].name
                       : fmt::format("{}.{}.{}", model_->tables[id.table].name, knob.cell.key,
                                     (*model_)[id].name));
  }
  return {};
}

bool Evaluator::holds_formula(const CellName& cell) {
  return source_cell(cell.column, cell.key).holds_formula;
}

}  // namespace tare
