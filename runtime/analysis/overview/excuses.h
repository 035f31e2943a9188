// Which rows each `except` of a check excuses, and why.
#pragma once

#include <string>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/session/evaluation.h"

namespace tare::overview {

class Excuses {
 public:
  Excuses(const Model& model, const Check& check);

  // A record for each `except` that excuses something.
  List in_force(Inquiry& inquiry) const;

 private:
  struct Excuse {
    std::string reason;
    std::string condition;  // of an `except where`
    ExprPtr first_keys;
    ExprPtr count;
  };
  std::vector<Excuse> excuses_;
};

}  // namespace tare::overview
