// Builds a loop whose carried values are known by name, and not by their place among its operands.
#pragma once

#include <vector>

#include "compiler/terms/graph.h"

namespace tare::plan {

struct Carried {
  Word index = 0;      // among the loop's results
  Term now = nullptr;  // its value in the present turn
};

class LoopBuilder {
 public:
  LoopBuilder(Graph& graph, int level) : graph_(graph), level_(level) {}

  // It stays as it is unless `set_next` is called.
  Carried carry(Term initial);
  void set_next(const Carried& carried, Term next) { next_[carried.index] = next; }
  // What the loop reads from outside itself.
  uint64_t free_variables(Term condition) const;
  Term finish(Term guard, Term condition, Word tag = 0);

 private:
  Graph& graph_;
  int level_;
  std::vector<Term> initial_;
  std::vector<Term> next_;
};

}  // namespace tare::plan
