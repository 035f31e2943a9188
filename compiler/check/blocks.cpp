// Gives variables to the values of a block that later lines would disturb.
#include "compiler/check/blocks.h"

#include "compiler/model/build.h"

namespace tare::check {

ExprPtr Block::hold(const ExprPtr& value) {
  if (value->type.is_error()) failed_ = true;
  if (value->type.is_error() || value->op == Op::Variable) return value;
  const ExprPtr variable = build::variable("", value->type);
  held_.insert(held_.end(), {variable, value});
  return variable;
}

void Block::hold_names(bool before_write) {
  const ExprPtr& memory = context_.draw_sites->memory;
  std::vector<std::string> names;
  for (const auto& [name, value] : scope.locals) {
    if (value->draws || (before_write && memory && value->reads(*memory))) names.push_back(name);
  }
  // As they were written, so that each is lowered once. The order of draws also decides the last
  // bits of `outcomes`.
  std::ranges::sort(names, {}, [&](const std::string& name) {
    return std::pair(scope.locals[name]->span.begin, name);
  });
  for (const std::string& name : names) scope.locals[name] = hold(scope.locals[name]);
}

void Block::set_memory(const ExprPtr& memory) {
  const ExprPtr held = hold(memory);
  if (held->type.is_error()) return;
  context_.draw_sites->memory = held;
  context_.inlined_calls.clear();
}

void Block::change_members(const Clause& clause, const std::function<void(Block&)>& turn) {
  const ExprPtr initial = record_of({}, true);
  const ExprPtr carried = build::variable("", initial->type);
  Block inner(context_, &scope);
  inner.take(carried, true);
  turn(inner);
  const ExprPtr next = inner.finish(inner.record_of({}, true));
  take(next->type.is_error() ? next : build::repeat(clause, carried, initial, next), true);
}

ExprPtr Block::record_of(std::vector<std::string> names, bool with_memory) const {
  std::vector<ExprPtr> fields;
  for (const std::string& name : names) {
    fields.push_back(scope.local(name));
    if (fields.back()->type.is_error()) return failure();
  }
  if (with_memory) {
    names.emplace_back();
    fields.push_back(context_.draw_sites->memory);
  }
  return build::record(std::move(names), std::move(fields));
}

void Block::take(const ExprPtr& record, bool with_memory) {
  const ExprPtr held = hold(record);
  if (held->type.is_error()) return;
  const int values = static_cast<int>(held->type.names->size()) - (with_memory ? 1 : 0);
  for (int at = 0; at < values; ++at)
    scope.locals[(*held->type.names)[at]] = build::field(held, at);
  if (with_memory) set_memory(build::field(held, values));
}

ExprPtr Block::finish(const ExprPtr& result) const {
  return failed_ || result->type.is_error() ? failure() : build::sequence(held_, result);
}

}  // namespace tare::check
