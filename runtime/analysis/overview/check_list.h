// The checks' results, with the row that each failure leads to.
#pragma once

#include <map>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/analysis/check/check_result.h"
#include "runtime/analysis/overview/excuses.h"
#include "runtime/analysis/overview/state.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluation.h"

namespace tare::overview {

using RowsByTable = std::map<int, std::vector<Word>>;

class CheckList {
 public:
  CheckList(const Model& model, int64_t most_failures);

  // Gives the rows that it links to, which the tables must show.
  RowsByTable write(Evaluation& evaluation, State& state) const;

 private:
  RowsByTable write(Inquiry& inquiry, const std::vector<CheckResult>& results, State& state) const;
  int64_t most_failures_;
  // For each check, a list with a row for each failure; null if it goes over no table.
  std::vector<ExprPtr> failing_rows_;
  std::vector<Excuses> excuses_;
};

// Whether the clause's variable is always a row of some table.
inline bool goes_over_rows(const Clause& clause) {
  return clause.variable->type.is(TypeKind::Row) && !clause.variable->type.optional;
}

}  // namespace tare::overview
