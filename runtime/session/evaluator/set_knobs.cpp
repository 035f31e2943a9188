// Sets params and cells, and puts them back.
#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/model/build.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluator/evaluator.h"

namespace tare {

void Evaluator::set(const Knob& knob, const Value& value, const std::string& place) {
  if (knob.param >= 0) {
    set_param(knob.param, value, place);
  } else {
    set_cell(knob.cell.column, knob.cell.key, value, place);
  }
}

void Evaluator::set_param(int index, const Value& value, const std::string& place) {
  const Definition& param = model_->params[index];
  // A value that is given does not need the file to have one.
  if (param.source && inputs_.can_read_param(index) && inputs_.param_data(index).value != value) {
    for (const io::SourceCell& cell : inputs_.param_data(index).cells)
      saved_results_.require_none_stale(cell, param.name);
  }
  change_param(index, value, place);
}

void Evaluator::unset_param(int index) {
  if (set_params_.contains(index)) change_param(index, std::nullopt, {});
}

void Evaluator::change_param(int index, const std::optional<Value>& value,
                             const std::string& place) {
  const auto write = [&](const std::optional<Value>& written) {
    if (written) {
      const uint64_t before = inputs_.now();
      inputs_.set_param(index, inputs_.encode(*written, model_->params[index].type, place));
      set_params_[index] = *written;
      fits_.note_set({index, ""}, inputs_.now() != before);
      return inputs_.now() != before;
    }
    set_params_.erase(index);
    inputs_.unset_param(index);
    fits_.note_unset({index, ""});
    return true;
  };
  const auto known = set_params_.find(index);
  const std::optional earlier =
      known == set_params_.end() ? std::nullopt : std::optional(known->second);
  if (!write(value)) return;
  try {
    follow_param(index);
  } catch (const Error&) {
    // A cell that is set has lost its row.
    write(earlier);
    follow_param(index);
    throw;
  }
}

std::vector<std::pair<Knob, Value>> Evaluator::settings() const {
  std::vector<std::pair<Knob, Value>> all;
  for (const auto& [param, value] : set_params_) all.emplace_back(Knob{param}, value);
  for (const auto& [knob, value] : set_rows_)
    all.emplace_back(Knob{.cell = {model_->row_param(knob.first).column, knob.second}}, value);
  for (const auto& [cell, set] : set_cells_)
    all.emplace_back(Knob{.cell = {cell.first, cell.second}}, set.value);
  return all;
}

void Evaluator::unset_all() {
  for (const auto& [cell, value] : set_cells_) restore_cell(cell.first, cell.second, value);
  set_cells_.clear();
  refresh();
  while (!set_rows_.empty()) change_row_param(Pin(set_rows_.begin()->first), std::nullopt);
  while (!set_params_.empty()) unset_param(set_params_.begin()->first);
}

void Evaluator::change_row_param(const Pin& knob, const std::optional<Value>& value) {
  RowValues& values = inputs_.row_values(knob.first);
  if (value) {
    values.put(knob.second,
               number_in(inputs_.encode(*value, model_->param(knob.first).type, {})[0]));
    set_rows_[knob] = *value;
    fits_.note_set(knob, inputs_.publish_row_values(knob.first));
  } else {
    values.drop_if([&](const std::string& key) { return key == knob.second; });
    set_rows_.erase(knob);
    inputs_.publish_row_values(knob.first);
    fits_.note_unset(knob);
  }
}

void Evaluator::follow_param(int index) {
  for (const Table& table : model_->tables) {
    if (std::ranges::find(table.loading_params, index) != table.loading_params.end())
      must_reload_ = true;
  }
  refresh();
}

void Evaluator::set_cell(ColumnId column, const std::string& key, const Value& value,
                         const std::string& place) {
  if (const int param = (*model_)[column].param; param >= 0) {
    if (!inputs_.row_values(param).has(key)) row_with_key(column.table, key);
    return change_row_param({param, key}, value);
  }
  // A bad key must leave it as it is.
  require_none_stale(column, key, inputs_.encode(value, (*model_)[column].cell_type(), place));
  SetCell cell{value, place};
  if ((*model_)[column].moves_references) return set_cell_by_reload({column, key}, std::move(cell));
  unset_cell(column, key);
  write_cell(column, key, cell);
  set_cells_[{column, key}] = std::move(cell);
  refresh();
}

void Evaluator::set_cell_by_reload(const std::pair<ColumnId, std::string>& name, SetCell cell) {
  auto earlier = set_cells_;
  set_cells_[name] = std::move(cell);
  must_reload_ = true;
  try {
    refresh();
  } catch (const Error&) {
    // It has no such row, or another cell that is set has lost the row that it names.
    set_cells_ = std::move(earlier);
    refresh();
    throw;
  }
}

void Evaluator::unset_cell(ColumnId column, const std::string& key) {
  if (const Pin knob{(*model_)[column].param, key}; set_rows_.contains(knob))
    return change_row_param(knob, std::nullopt);
  const auto found = set_cells_.find({column, key});
  if (found == set_cells_.end()) return;
  restore_cell(column, key, found->second);
  set_cells_.erase(found);
  refresh();
}

void Evaluator::restore_cell(ColumnId column, const std::string& key, const SetCell& cell) {
  must_reload_ = must_reload_ || (*model_)[column].moves_references;
  if (!must_reload_) inputs_.restore_cell(column, row_with_key(column.table, key), cell.stored);
}

Value Evaluator::knob_value(const Knob& knob) {
  const ColumnId id = knob.cell.column;
  ExprPtr& formula = knob_formulas_[knob.param >= 0 ? ColumnId{-1, knob.param} : id];
  if (knob.param >= 0) {
    if (!formula) formula = build::param(*model_, knob.param);
    return value_of(formula, model_->params[knob.param].name);
  }
  const ExprPtr& self = model_->tables[id.table].self;
  if (!formula) formula = build::column(*model_, self, id.column);
  return value_of(formula, (*model_)[id].name, {{self, {row_with_key(id.table, knob.cell.key)}}});
}

void Evaluator::write_cell(ColumnId column, const std::string& key, SetCell& cell) {
  const Word row = row_with_key(column.table, key);
  if (cell.stored.empty()) cell.stored = inputs_.table(column.table).cell(column.column, row);
  inputs_.set_cell(column, row,
                   inputs_.encode(cell.value, (*model_)[column].cell_type(), cell.place));
}

// Those that move references come first, since the others may hold keys that only they bring.
void Evaluator::write_cells_afresh() {
  bool moved = false;
  for (auto& [cell, value] : set_cells_) {
    value.stored.clear();
    if (!(*model_)[cell.first].moves_references) continue;
    write_cell(cell.first, cell.second, value);
    moved = true;
  }
  if (moved) {
    inputs_.forget_references();
    replan();
  }
  for (auto& [cell, value] : set_cells_) write_cell(cell.first, cell.second, value);
}

}  // namespace tare
