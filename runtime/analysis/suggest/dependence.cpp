// Follows a column's formula, and then the equations of each fit that it comes to.
#include "runtime/analysis/suggest/dependence.h"

#include "compiler/model/build.h"
#include "runtime/analysis/search/reads.h"

namespace tare::suggest {

bool rests_on(const Model& model, ColumnId column, ColumnId target) {
  std::vector<ExprPtr> waiting{
      build::column(model, model.tables[column.table].self, column.column)};
  std::set<int> fits;
  while (!waiting.empty()) {
    const search::Reads reads = search::reads_of(model, waiting.back());
    waiting.pop_back();
    if (reads.any_row.contains(target)) return true;
    for (const int param : reads.params) {
      const int fit = model.param(param).fit;
      if (fit < 0 || !fits.insert(fit).second) continue;
      for (const Equation& equation : model.fits[fit].equations)
        waiting.insert(waiting.end(), {equation.left, equation.right});
    }
  }
  return false;
}

}  // namespace tare::suggest
