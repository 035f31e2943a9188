// A formula of plain numbers, compiled with an evaluation's data and knobs as they stand.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/model/expr.h"
#include "runtime/session/evaluation.h"

namespace tare {

class NativeFunction;

// Later changes to the evaluation do not reach it, and any number of threads may call it at once.
class FrozenFormula {
 public:
  // Throws `Error` for bad data. The formula's source must outlive this.
  FrozenFormula(Evaluation& evaluation, std::string name, ExprPtr formula,
                std::vector<ExprPtr> variables);
  ~FrozenFormula();

  // Null unless it became a plain native function.
  const NativeFunction* native() const;
  // NaN for a fault. There is an argument for each variable.
  double run(const double* arguments) const noexcept;
  // Throws `Error` with the cause, if it is a fault for these.
  void explain_fault(const double* arguments) const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tare
