// The params, the `let`s and the formulas that are shown, as they stand.
#pragma once

#include <string>
#include <vector>

#include "runtime/session/evaluator.h"
#include "tools/page/state.h"

namespace tare::page {

class ValueList {
 public:
  explicit ValueList(const Model& model);

  void write(Evaluator& evaluator, State& state) const;

 private:
  struct Heading {
    std::string name;
    std::string doc;
    bool is_let = false;
  };

  plan::Query query_{"values"};  // the params, then one formula for each heading
  std::vector<Heading> headings_;
};

}  // namespace tare::page
