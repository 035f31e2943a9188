// Turns a file's `where` into a check on the rows that it kept.
#include "runtime/analysis/search/kept_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/search/reads.h"

namespace tare::search {
namespace {

// The same formula, reading the cells of `row` in place of those of the unfiltered row.
class OverKeptRow {
 public:
  OverKeptRow(const Model& model, const Table& table, ExprPtr row)
      : model_(model),
        unfiltered_(model.tables[table.unfiltered].self.get()),
        row_(std::move(row)) {}

  ExprPtr operator()(const ExprPtr& formula) {
    if (std::ranges::count(formula->free_variables, unfiltered_) == 0) return formula;
    ExprPtr& made = made_[formula.get()];
    if (made) return made;
    if (formula->op == Op::Column && is_own_row((*formula)[0]))
      return made = build::column(model_, row_, static_cast<int>(formula->index), formula->span);
    Expr copy = *formula;
    copy.free_variables.clear();
    for (ExprPtr& operand : copy.operands) operand = (*this)(operand);
    return made = copy.operands.empty() ? formula : make(std::move(copy));
  }

 private:
  bool is_own_row(const Expr& row) const {
    return row.op == Op::Named || row.op == Op::Convert ? is_own_row(row[0]) : &row == unfiltered_;
  }

  const Model& model_;
  const Expr* unfiltered_;
  ExprPtr row_;
  std::map<const Expr*, ExprPtr> made_;
};

Error decides_other_rows(const Table& table, const Dial& dial) {
  return Error(
      error(fmt::format("`{}` cannot be varied, since it may decide which other rows `{}` keeps",
                        dial.name, table.name))
          .at(table.filter->span)
          .suggest("vary another knob, or move this condition to the `where` of the checks"));
}

}  // namespace

std::vector<Check> checks_that_rows_stay(const Model& model, std::span<const Setting> settings) {
  std::vector<Check> checks;
  for (int index = 0; index < std::ssize(model.tables); ++index) {
    const Table& table = model.tables[index];
    if (!table.filter || table.unfiltered < 0) continue;
    const Reads reads = reads_of(model, table.filter, model.tables[table.unfiltered].self.get());
    const Clause rows = build::over_rows(model, index);
    const ExprPtr stays = OverKeptRow(model, table, rows.variable)(table.filter);
    const bool reads_one_row = stays->free_variables == std::vector{rows.variable.get()};

    bool is_needed = false;
    for (const Setting& setting : settings) {
      ColumnId column = setting.dial.knob.cell.column;
      if (column.table == index) column.table = table.unfiltered;
      const bool is_read = reads.own_row.contains(column);
      if (reads.any_row.contains(column) || (is_read && !reads_one_row))
        throw decides_other_rows(table, setting.dial);
      is_needed = is_needed || is_read;
    }
    if (!is_needed) continue;

    Check& check = checks.emplace_back(Check{.clauses = {rows}, .condition = stays});
    if (stays->type.optional) check.condition = build::fallback(stays, build::boolean(false));
    // The `where` has no say over a `unit`.
    for (const Unit& unit : table.units) {
      check.waivers.push_back(
          {build::test(Op::Equal, {build::key_text(model, rows.variable), build::text(unit.key)})});
    }
  }
  return checks;
}

}  // namespace tare::search
