// Adds statements to blocks, and keeps track of what each block has worked out.
#include <algorithm>
#include <utility>

#include "runtime/analysis/generate/body.h"

namespace tare::generate {

std::string Body::declare(const char* form, const std::string& words, const Type& type,
                          const std::string& value) {
  std::string name = names_.take(styled(language_, words, "local"));
  if (language_.has("most_locals") && ++locals_ > std::stoi(language_["most_locals"])) {
    if (spare_locals_.empty()) spare_locals_ = names_.take("more_locals");
    name = spare_locals_ + '.' + name;
    block_->push_back({Statement::Kind::Assign, value.empty() ? module_.none(type) : value, name});
  } else {
    block_->push_back({Statement::Kind::Declare, value, name, module_.annotation(type, place_),
                       language_.key_for(form, kind_name(type))});
  }
  return name;
}

void Body::assign(const std::string& name, std::string value) {
  add_result(*block_, {Statement::Kind::Assign, std::move(value), name});
}

void Body::line(const std::string& code) {
  block_->push_back({.code = language_.fill("statement", {code})});
}

void Body::fail_if(const Pieces& conditions, const std::string& message) {
  when(conditions, [&] {
    const bool throws = !language_.has("fail_without_result");
    const bool has_result = throws || routine_.kind != Routine::Kind::Rows;
    block_->push_back(
        {.code = language_.fill(
             has_result ? "fail" : "fail_without_result",
             {message, throws || !has_result ? "" : module_.stand_in(routine_.result, place_)})});
  });
}

Block Body::in_block(const Work& work) {
  Block block;
  Block* const outer = std::exchange(block_, &block);
  const size_t mark = remembered_.size();
  work();
  for (; remembered_.size() > mark; remembered_.pop_back()) {
    if (known_.erase(remembered_.back()) == 0) caches_.erase(remembered_.back());
  }
  block_ = outer;
  return block;
}

void Body::when(const Pieces& conditions, const Work& work) {
  if (conditions.empty()) return work();
  Statement choice{
      .kind = Statement::Kind::If, .code = language_.all_of(conditions), .body = in_block(work)};
  if (choice.body.size() == 1 && choice.body.front().kind == Statement::Kind::If &&
      choice.body.front().otherwise.empty()) {
    Statement inner = std::move(choice.body.front());
    choice.code = language_.all_of(Pieces{choice.code, inner.code});
    choice.body = std::move(inner.body);
  }
  block_->push_back(std::move(choice));
}

void Body::remember(const Expr& formula, Code code) {
  known_[&formula] = std::move(code);
  remembered_.push_back(&formula);
}

bool Body::is_in_scope(const Expr& formula) const {
  return std::ranges::all_of(formula.free_variables,
                             [&](const Expr* variable) { return known_.contains(variable); });
}

void Body::hoist(const Expr& whole) {
  std::set<const Expr*> seen;
  const auto visit = [&](const auto& self, const Expr& formula) -> void {
    if (known_.contains(&formula) || caches_.contains(&formula) || !seen.insert(&formula).second)
      return;
    // Every use of a draw must see the same one.
    if (&formula != &whole && is_shared(formula) && formula.op != Op::Constant &&
        is_in_scope(formula) &&
        (formula.draws || !program_.facts(formula).raises || surely_needs(whole, formula))) {
      raw(formula);
      return;
    }
    for (const ExprPtr& part : program_.parts(formula)) self(self, *part);
  };
  visit(visit, whole);
}

void Body::hoist_from_loop(const Expr& formula, std::set<const Expr*>& seen) {
  const Facts facts = program_.facts(formula);
  if (!facts.loops || known_.contains(&formula) || caches_.contains(&formula) ||
      !seen.insert(&formula).second)
    return;
  if (is_in_scope(formula) && !formula.draws && !formula.binds_variable() &&
      formula.op != Op::MakeRecord && !formula.type.optional) {
    if (!facts.raises)
      return remember(formula, pinned(raw(formula), formula.type, name_for(formula)));
    caches_[&formula] =
        declare("var", name_for(formula), formula.type.or_missing(), module_.none(formula.type));
    return remembered_.push_back(&formula);
  }
  for (const ExprPtr& part : program_.parts(formula)) hoist_from_loop(*part, seen);
}

}  // namespace tare::generate
