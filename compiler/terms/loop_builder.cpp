// Lays a loop's operands out as `Form::Loop` has them.
#include "compiler/terms/loop_builder.h"

namespace tare::plan {

Carried LoopBuilder::carry(Term initial) {
  const Word index = std::ssize(initial_);
  initial_.push_back(initial);
  return {index, next_.emplace_back(graph_.carried(level_, index, initial->kind))};
}

uint64_t LoopBuilder::free_variables(Term condition) const {
  uint64_t free = condition->free;
  for (size_t at = 0; at < initial_.size(); ++at) free |= initial_[at]->free | next_[at]->free;
  return free & ~level_bit(level_);
}

Term LoopBuilder::finish(Term guard, Term condition, Word tag) {
  Node loop{.form = Form::Loop, .value = tag, .level = level_, .operands = {guard, condition}};
  loop.operands.insert(loop.operands.end(), initial_.begin(), initial_.end());
  loop.operands.insert(loop.operands.end(), next_.begin(), next_.end());
  for (const Term value : initial_) loop.results.push_back(value->kind);
  return graph_.make(std::move(loop));
}

}  // namespace tare::plan
