// Runs a model's checks, in the same passes that look for a fault in any cell.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/analysis/check/check_result.h"
#include "runtime/session/evaluation.h"
#include "runtime/tables/row_mark.h"

namespace tare {

// The check's `for`, narrowed to the rows that fail and are not excused.
std::vector<Clause> failing_clauses(const Check& check);
// The same for the rows that would fail, but for which `excuse` holds.
std::vector<Clause> excused_clauses(const Check& check, ExprPtr excuse);

// Reads every table, cell and value, so that no fault goes unseen, and runs the checks. Each lists
// at most `limit` failures. Throws `Error` for bad data or a fault.
std::vector<CheckResult> run_checks(Evaluation& evaluation, size_t limit = 20);
// Every row of the table that fails, and is not excused, for each check that goes over its rows.
std::vector<RowMark> failing_rows(Evaluation& evaluation, std::string_view table);

}  // namespace tare
