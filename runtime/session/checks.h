// Runs a model's checks, in the same passes that look for a fault in any cell.
#pragma once

#include <vector>

#include "runtime/tables/row_mark.h"
#include "runtime/session/check_result.h"
#include "runtime/session/evaluator.h"

namespace tare {

// The check's `for`, narrowed to the rows that fail and are not excused.
std::vector<Clause> failing_clauses(const Check& check);

class Checks {
 public:
  explicit Checks(const Model& model);

  std::vector<CheckResult> run(Evaluator& evaluator, size_t limit);
  // One for each check that goes over the table's rows. No other check is run.
  std::vector<RowMark> marks(Evaluator& evaluator, int table) const;

 private:
  // One check's questions. Its counts are in `counts_` from `first_count` on.
  struct Questions {
    std::vector<Clause> failing;
    size_t first_count = 0;
    plan::Query details;
    std::vector<std::string> operand_names;
    // If there is one, its three operands follow the other operands.
    ExprPtr range_test;
    // The parts of the key are the last details.
    size_t first_key_part = 0;
    // The first failures, for the limit that was last asked for.
    ExprPtr failures;
    // The rows that sampling cannot decide; empty if the model samples nothing.
    std::vector<Clause> too_close;
  };

  void add_check(const Check& check, bool samples);
  void warn_if_too_close(Evaluator& evaluator, const Check& check, const Questions& questions,
                         CheckResult& result) const;
  CheckResult result_of(const Check& check, const Questions& questions,
                        const std::vector<Answer>& counts) const;
  std::vector<CheckFailure> failures_of(Evaluator& evaluator, const Check& check,
                                        Questions& questions, size_t limit) const;

  const Model& model_;
  plan::Query counts_;
  std::vector<Questions> questions_;
};

}  // namespace tare
