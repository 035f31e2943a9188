// What folds and lists share in building the loops of a nest. `at` is a place among its steps.
#pragma once

#include "compiler/terms/nest.h"

namespace tare::plan {

// What one loop of a nest visits: `count` turns, in which its variable stands for `item`.
struct Visit {
  Term count = nullptr;
  Term item = nullptr;
};

class NestLoops {
 public:
  NestLoops(Graph& graph, const Nest& nest) : graph_(graph), nest_(nest) {}

 protected:
  bool is_outermost(size_t at) const;
  bool can_be_stage(size_t at, uint64_t body_free) const;
  Term guard_at(size_t at, uint64_t free) const;
  Term stage_count(size_t at) const;
  Visit visit(const Step& step) const;
  Term at_item(const Step& step, Term term, Term item) const;

  Graph& graph_;
  const Nest& nest_;
};

}  // namespace tare::plan
