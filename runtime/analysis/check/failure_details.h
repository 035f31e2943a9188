// Looks closer at the first rows that fail one check.
#pragma once

#include <string>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/analysis/check/check_result.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare {

// It keeps its formulas, so that they keep their plans. The model must outlive it.
class FailureDetails {
 public:
  // `failing` goes over the rows that fail and are not excused.
  FailureDetails(const Model& model, const Check& check, std::vector<Clause> failing);

  // At most `limit` of them, in table order.
  std::vector<CheckFailure> first(Inquiry& inquiry, size_t limit);

 private:
  const Model& model_;
  const Check& check_;
  std::vector<Clause> failing_;
  plan::Query details_;
  std::vector<std::string> operand_names_;
  // If there is one, its three formulas follow the other operands.
  ExprPtr range_test_;
  // The parts of the key are the last details.
  size_t first_key_part_ = 0;
  // The first failures, for the limit that was last asked for.
  ExprPtr failures_;
};

}  // namespace tare
