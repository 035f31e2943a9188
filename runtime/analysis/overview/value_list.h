// The params, the `let`s and the formulas that are shown, as they stand.
#pragma once

#include <string>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/analysis/overview/state.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluation.h"

namespace tare::overview {

class ValueList {
 public:
  explicit ValueList(const Model& model);

  void write(Evaluation& evaluation, State& state) const;

 private:
  struct Heading {
    std::string name;
    std::string doc;
    bool is_let = false;
  };

  void write(Inquiry& inquiry, State& state) const;

  plan::Query query_{"values"};  // the params, then one formula for each heading
  std::vector<Heading> headings_;
};

}  // namespace tare::overview
