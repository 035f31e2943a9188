// Holds the formulas of overridable columns against the results that the workbook has saved.
#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "compiler/model/build.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/saved_results.h"
#include "support/text/strings.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

// Missing where the cell is a fault, which whatever needs the cell reports.
List cells_or_none(Evaluator& evaluator, ColumnId id) {
  const Clause rows = build::over_rows(evaluator.model(), id.table);
  const ExprPtr cell = build::column(evaluator.model(), rows.variable, id.column);
  const ExprPtr sound = build::choose(build::faulted(cell), build::none(cell->type.or_missing()),
                                      build::convert(cell, cell->type.or_missing()));
  return evaluator.value_of(build::each({&rows, 1}, sound), evaluator.model()[id].name).as<List>();
}

std::optional<Diagnostic> drift_in(Evaluator& evaluator, ColumnId id, const TableData& data) {
  const Column& column = evaluator.model()[id];
  const size_t at = evaluator.model().tables[id.table].cells_before(id.column);
  std::map<const io::Workbook*, formulas::Book> books;
  std::optional<List> values;
  std::optional<Diagnostic> found;
  int64_t others = 0;
  for (size_t row = 0; row < data.rows; ++row) {
    const io::SourceCell source = data.cell_of(row, at);
    if (!source.holds_formula || !source.source) continue;
    if (!values) values = cells_or_none(evaluator, id);
    const std::scoped_lock lock(source.source->book->mutex);
    formulas::Book& book =
        books.try_emplace(source.source->book.get(), source.source->book).first->second;
    const formulas::CellId cell{source.source->sheet, source.address};
    io::Cell saved = book.saved(cell);
    saved.number *= column.scale.value_or(1);
    const Value& value = (*values)[row];
    const bool is_plain = !value.is<Dice>() && !value.is<List>();
    if (!is_plain || saved.type > io::CellType::Percentage || formulas::agrees(value, saved))
      continue;
    if (found) {
      ++others;
      continue;
    }
    const std::string own =
        value.is<double>() ? exact_number(value.as<double>()) : io::excerpt(show_value(value, {}));
    found =
        warning(fmt::format("`{}` comes to {} here, but the workbook's formula gave {}",
                            column.name, own, saved.blank() ? "nothing" : io::excerpt(saved.text)))
            .in_data(fmt::format("{}, {}", source.source->file, book.name_of(cell)))
            .at(column.span)
            .note(fmt::format("the workbook has `{}`", printable(book.formula_text(cell))))
            .suggest(
                "make the two formulas say the same, or take `from:` out if they are meant to "
                "differ");
  }
  if (others > 0) found->note(fmt::format("they differ in {} too", counted(others, "other cell")));
  return found;
}

}  // namespace

bool may_drift(const Table& table, const TableData& data) {
  return data.has_formulas && std::ranges::any_of(table.columns, &Column::overridable);
}

Diagnostics find_drift(Evaluator& evaluator, int table) {
  Diagnostics warnings;
  const std::vector<Column>& columns = evaluator.model().tables[table].columns;
  evaluator.inputs().table(table);
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (!columns[column].overridable) continue;
    if (auto found = drift_in(evaluator, {table, column}, *evaluator.inputs().data_of(table)))
      warnings.push_back(std::move(*found));
  }
  return warnings;
}

}  // namespace tare
