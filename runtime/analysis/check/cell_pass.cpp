// Works every column out in one pass, and guesses from their formulas which is the slow one.
#include "runtime/analysis/check/cell_pass.h"

#include <unordered_set>

#include "compiler/model/build.h"

namespace tare {
namespace {

// What does not depend on the row is done once, in a stage of its own.
double work_in(const Expr& formula, std::unordered_set<const Expr*>& seen) {
  constexpr double kTurnsInLoop = 100;
  constexpr double kWorkInElementary = 20;
  if (formula.is_closed() || !seen.insert(&formula).second) return 0;
  double work = formula.op == Op::Power || trait_of(formula.op) == Trait::PlainNumbers
                    ? kWorkInElementary
                    : 1;
  for (const ExprPtr& operand : formula.operands) work += work_in(*operand, seen);
  return formula.binds_variable() || formula.is_sim() ? work * kTurnsInLoop : work;
}

}  // namespace

ExprPtr every_cell(const Model& model, int table) {
  const Clause rows = build::over_rows(model, table);
  std::vector<ExprPtr> cells;
  const std::vector<Column>& columns = model.tables[table].columns;
  for (int index = 0; index < std::ssize(columns); ++index) {
    if (columns[index].type.runs == Runs::None &&
        (columns[index].formula || !columns[index].unit_cells.empty()))
      cells.push_back(build::column(model, rows.variable, index));
  }
  if (cells.empty()) return build::count(rows.source);
  std::vector<std::string> names(cells.size());
  return build::count(build::each({&rows, 1}, build::record(std::move(names), std::move(cells))));
}

std::string name_of_cell_pass(const Model& model, int table) {
  const Table& declared = model.tables[table];
  std::string name = "rows of " + declared.name;
  double most = 0;
  for (const Column& column : declared.columns) {
    // A sim has a stage of its own.
    if (!column.formula || column.formula->simulates) continue;
    std::unordered_set<const Expr*> seen;
    const double work = work_in(*column.formula, seen);
    if (work <= most) continue;
    most = work;
    name = declared.name + "." + column.name;
  }
  return name;
}

}  // namespace tare
