// Follows formulas through every `let` and computed column.
#include "runtime/analysis/search/reads.h"

namespace tare::search {
namespace {

class Reader {
 public:
  Reader(const Model& model, const std::set<const Expr*>& replaced, Reads& reads)
      : model_(model), replaced_(replaced), reads_(reads) {}

  // `own` is the variable that stands for the check's row here, if any does.
  void visit(const ExprPtr& expr, const Expr* own) {
    if (!expr || !seen_.emplace(expr.get(), own).second) return;
    if (expr->op == Op::Param) reads_.params.insert(static_cast<int>(expr->index));
    if (expr->op == Op::Trials) reads_.samples = true;
    if (expr->is_sim()) reads_.plays = true;
    if (expr->op == Op::Let) visit(model_.lets[expr->index].formula, nullptr);
    if (expr->op == Op::Column || expr->op == Op::SourceCell) visit_cell(*expr, own);
    if (expr->table >= 0) visit_rows(model_.tables[expr->table]);
    for (const ExprPtr& operand : expr->operands) visit(operand, own);
  }

 private:
  void visit_cell(const Expr& cell, const Expr* own) {
    const ColumnId id{cell.table, static_cast<int>(cell.index)};
    const Expr* row = cell.operands.front().get();
    while (row->op == Op::Named || row->op == Op::Convert) row = row->operands.front().get();
    const bool is_own = row == own;
    (is_own ? reads_.own_row : reads_.any_row).insert(id);
    visit(model_[id].formula, is_own ? model_.tables[id.table].self.get() : nullptr);
    for (const ExprPtr& unit_cell : model_[id].unit_cells) {
      if (!replaced_.contains(unit_cell.get())) visit(unit_cell, nullptr);
    }
  }

  void visit_rows(const Table& table) {
    reads_.params.insert(table.loading_params.begin(), table.loading_params.end());
    for (const Clause& clause : table.clauses) {
      visit(clause.source, nullptr);
      visit(clause.filter, nullptr);
    }
  }

  const Model& model_;
  const std::set<const Expr*>& replaced_;
  Reads& reads_;
  std::set<std::pair<const Expr*, const Expr*>> seen_;
};

}  // namespace

Reads reads_of(const Model& model, const Check& check, const std::set<const Expr*>& replaced) {
  Reads reads;
  const Expr* own = nullptr;
  if (check.clauses.size() == 1 && check.clauses.front().source->op == Op::Rows)
    own = check.clauses.front().variable.get();
  Reader reader(model, replaced, reads);
  for (const Clause& clause : check.clauses) {
    reader.visit(clause.source, own);
    reader.visit(clause.filter, own);
  }
  reader.visit(check.condition, own);
  for (const Waiver& waiver : check.waivers) reader.visit(waiver.applies, own);
  return reads;
}

Reads reads_of(const Model& model, const ExprPtr& formula, const Expr* own) {
  Reads reads;
  const std::set<const Expr*> none_replaced;
  Reader(model, none_replaced, reads).visit(formula, own);
  return reads;
}

Reads reads_of(const Model& model, const ExprPtr& formula, const std::set<const Expr*>& replaced) {
  Reads reads;
  Reader(model, replaced, reads).visit(formula, nullptr);
  return reads;
}

Reads reads_of_fits(const Model& model) {
  Reads reads;
  const std::set<const Expr*> none_replaced;
  Reader reader(model, none_replaced, reads);
  for (const Fit& fit : model.fits) {
    for (const Clause& clause : fit.clauses) {
      reader.visit(clause.source, nullptr);
      reader.visit(clause.filter, nullptr);
    }
    for (const Equation& equation : fit.equations) {
      reader.visit(equation.left, nullptr);
      reader.visit(equation.right, nullptr);
    }
  }
  return reads;
}

Reads reads_of_ranges(const Model& model) {
  Reads reads;
  const std::set<const Expr*> none_replaced;
  Reader reader(model, none_replaced, reads);
  std::set<const Expr*> seen;
  const auto look_in = [&](const ExprPtr& formula) {
    if (!formula) return;
    walk(*formula, seen, [&](const Expr& part) {
      if (part.op != Op::Range) return;
      for (const ExprPtr& end : part.operands) reader.visit(end, nullptr);
    });
  };
  for (const Definition& let : model.lets) look_in(let.formula);
  for (const Table& table : model.tables) {
    for (const Clause& clause : table.clauses) look_in(clause.source);
    for (const Column& column : table.columns) look_in(column.formula);
  }
  for (const Check& check : model.checks) {
    for (const Clause& clause : check.clauses) look_in(clause.source);
    look_in(check.condition);
  }
  return reads;
}

}  // namespace tare::search
