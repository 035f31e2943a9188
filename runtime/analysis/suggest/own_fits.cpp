// Turns each residual of a row that was left out back into a price.
#include "runtime/analysis/suggest/own_fits.h"

#include "compiler/kernel/portable_math.h"

namespace tare::suggest {
namespace {

bool is_column(const Expr* side, ColumnId column) {
  while (side->op == Op::Named || side->op == Op::Convert) side = side->operands.front().get();
  return side->op == Op::Column && side->table == column.table && side->index == column.column;
}

double price_from(const std::string& loss, double residual, double cost, bool cost_is_left) {
  if (loss != "ratio" && loss != "relative")
    return cost_is_left ? cost - residual : cost + residual;
  const double left_over_right = loss == "ratio" ? portable::exp(residual) : 1 + residual;
  return cost_is_left ? cost / left_over_right : cost * left_over_right;
}

}  // namespace

std::vector<OwnFit> own_fits(Evaluation& evaluation, ColumnId target) {
  const Model& model = evaluation.model();
  std::vector<OwnFit> found;
  for (size_t at = 0; at < model.fits.size(); ++at) {
    const Fit& fit = model.fits[at];
    const Equation& equation = fit.equations.front();
    const bool cost_is_left = is_column(equation.left.get(), target);
    if (fit.equations.size() > 1 || (!cost_is_left && !is_column(equation.right.get(), target)))
      continue;
    const FitResult result = evaluation.fits()[at];
    const Span written = (cost_is_left ? equation.right : equation.left)->span;
    OwnFit& own =
        found.emplace_back(OwnFit{fit.span.place(), (written ? written : equation.span).one_line(),
                                  result.params.size(), result.rows});
    for (const FitPoint& point : result.points) {
      const double cost = cost_is_left ? point.left : point.right;
      if (point.left_out_residual)
        own.left_out.emplace_back(
            price_from(fit.loss, *point.left_out_residual, cost, cost_is_left), cost);
    }
  }
  return found;
}

}  // namespace tare::suggest
