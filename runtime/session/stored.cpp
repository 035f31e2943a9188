// What an evaluation has read, and how its knobs differ from that.
#include <fmt/format.h>

#include "runtime/engine/storage/specs.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/tables/table/value_at.h"

namespace tare {
namespace {

// Missing if it cannot be worked out, since the knob may be set for that very reason.
template <class Read>
Value value_or_missing(Read read) {
  try {
    return read();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return {};
  }
}

Value stored_value(Evaluator& evaluator, int index) {
  const Definition& param = evaluator.model().param(index);
  if (!param.has_value()) return {};
  return value_or_missing([&] {
    return param.source ? evaluator.inputs().param_data(index).value
                        : evaluator.value_of(param.formula, param.name);
  });
}

Value stored_value(Evaluator& evaluator, ColumnId id, size_t row) {
  const Model& model = evaluator.model();
  const TableData& data = *evaluator.inputs().data_of(id.table);
  const Column& column = model[id];
  if (row < data.rows)
    return io::value_at(spec_of(model, column),
                        data.columns[model.tables[id.table].cells_before(id.column)], row);
  if (row - data.rows >= column.unit_cells.size()) return {};
  return value_or_missing(
      [&] { return evaluator.value_of(column.unit_cells[row - data.rows], column.name); });
}

}  // namespace

bool Evaluation::has_knobs_set() const { return evaluator_->has_knobs_set(); }

std::vector<SetKnob> Evaluation::set_knobs() {
  std::vector<SetKnob> knobs;
  work([&](Evaluator& evaluator) {
    for (const auto& [knob, value] : evaluator.settings()) {
      SetKnob& set = knobs.emplace_back(
          SetKnob{.param = knob.param, .value = value, .format = type_of(model(), knob).format()});
      if (knob.param >= 0) {
        set.name = model().params[knob.param].name;
        set.stored = stored_value(evaluator, knob.param);
        continue;
      }
      const ColumnId id = knob.cell.column;
      set.name =
          fmt::format("{}.{}.{}", model().tables[id.table].name, knob.cell.key, model()[id].name);
      set.table = id.table;
      set.column = id.column;
      set.row = static_cast<size_t>(evaluator.row_with_key(id.table, knob.cell.key));
      if (model()[id].is_param()) {
        set.stored = stored_value(evaluator, model()[id].param);
        continue;
      }
      evaluator.inputs().table(id.table);
      set.stored = stored_value(evaluator, id, set.row);
    }
  });
  std::ranges::sort(knobs, {}, [](const SetKnob& knob) {
    return std::tuple(knob.table, knob.param, knob.row, knob.column);
  });
  return knobs;
}

const TableData& Evaluation::stored_rows(int table) {
  load(table);
  return *evaluator_->inputs().data_of(table);
}

const ParamData& Evaluation::stored_param(int param) {
  const ParamData* data = nullptr;
  work([&](Evaluator& evaluator) { data = &evaluator.inputs().param_data(param); });
  return *data;
}

void Evaluation::bind_as(const Evaluation& other) {
  const std::vector<Table>& tables = other.model().tables;
  for (int index = 0; index < std::ssize(tables); ++index) {
    if (const auto& rows = other.evaluator_->inputs().bound_table(index))
      bind(tables[index].name, rows);
  }
}

}  // namespace tare
