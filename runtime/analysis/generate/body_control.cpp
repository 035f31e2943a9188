// Writes `if`, the logical operators, `??` and requirements.
#include <utility>

#include "runtime/analysis/generate/body.h"
#include "runtime/analysis/generate/prepare.h"

namespace tare::generate {
namespace {

constexpr size_t kLongestTernary = 72;

bool is_equalities(const Expr& test) {
  return test.op == Op::Equal ||
         (test.op == Op::Or && is_equalities(test[0]) && is_equalities(test[1]));
}

}  // namespace

Code Body::choose(const std::string& condition, const MakeCode& then, const MakeCode& otherwise,
                  const Type& type, const std::string& words) {
  Code first;
  Code second;
  Block first_block = in_block([&] { first = then(); });
  Block second_block = in_block([&] { second = otherwise(); });
  const bool is_simple = first_block.empty() && second_block.empty();
  if (is_simple && second.text.empty() != first.text.empty()) {
    const Code& given = second.text.empty() ? first : second;
    Pieces guards = {second.text.empty() ? condition : language_.negated(condition)};
    guards.insert(guards.end(), given.guards.begin(), given.guards.end());
    return {given.text, guards};
  }
  const auto is_sure = [](const Code& code) { return !code.text.empty() && code.guards.empty(); };
  const Type held = type.never_missing().or_missing(!is_sure(first) || !is_sure(second));
  const auto is_short = [](const std::string& code) {
    return precedence_of(code) > Precedence::Or;
  };
  if (is_simple && !held.optional &&
      !(language_.has("truthy_ternary") && type.is(TypeKind::Bool)) && is_short(first.text) &&
      is_short(second.text) &&
      condition.size() + first.text.size() + second.text.size() <= kLongestTernary) {
    return {language_.ternary(condition, first.text, second.text)};
  }
  const std::string name = declare("declare", words, held, "");
  const auto finish = [&](Block& block, const Code& code) {
    Block* const outer = std::exchange(block_, &block);
    assign(name, stored(code, held));
    block_ = outer;
    return std::move(block);
  };
  block_->push_back({.kind = Statement::Kind::If,
                     .code = condition,
                     .body = finish(first_block, first),
                     .otherwise = finish(second_block, second)});
  return from_stored(name, held);
}

// NaN may pass through a choice, but a number that is too large is a fault there.
Code Body::passed_on(const Expr& formula, bool settles) {
  return settles || program_.facts(formula).overflowed ? settled(formula) : raw(formula);
}

Code Body::branch(const Expr& formula, bool settles) {
  hoist(formula);
  const std::set<std::string> narrowed_before = narrowed_;
  const Code condition = value(formula[0]);
  const auto otherwise = [&] {
    // Where an `==` fails, only that one pair is settled, so a `match` stays plain.
    if (is_equalities(formula[0])) narrowed_ = narrowed_before;
    return passed_on(formula[2], settles);
  };
  const auto chosen = [&] {
    return choose(
        condition.text, [&] { return passed_on(formula[1], settles); }, otherwise, formula.type,
        name_for(formula));
  };
  if (condition.guards.empty()) return chosen();
  return choose(
      language_.all_of(condition.guards), chosen, [] { return Code{}; }, formula.type,
      name_for(formula));
}

Code Body::logic(const Expr& formula) {
  hoist(formula);
  const bool is_and = formula.op == Op::And;
  const Code left = value(formula[0]);
  Code right;
  // The name must be declared before any statement of the right side is, so those are kept aside.
  Block aside = in_block([&] {
    right = value(formula[1]);
    if (!right.guards.empty() || !left.guards.empty())
      right = pinned(right, formula[1].type, "other");
  });
  if (aside.empty() && left.guards.empty() && right.guards.empty()) {
    const Pieces sides = {left.text, right.text};
    return {is_and ? language_.all_of(sides) : language_.any_of(sides)};
  }
  const Type held = Type::boolean().or_missing(!left.guards.empty() || !right.guards.empty());
  const Code first = left.guards.empty() ? left : pinned(left, held, name_for(formula[0]));
  const std::string name = declare("var", name_for(formula), held, stored(first, held));
  // Whether a side leaves the answer to the other.
  const auto passes = [&](const std::string& side) {
    return is_and ? side : language_.negated(side);
  };
  std::string is_open = passes(held.optional ? module_.for_kind("unwrap", held, {name}) : name);
  if (!first.guards.empty())
    is_open = language_.any_of(
        Pieces{language_.negated(language_.all_of(first.guards)), passes(first.text)});
  when({is_open}, [&] {
    *block_ = std::move(aside);
    if (first.guards.empty()) return assign(name, stored(right, held));
    // A missing left side stays so, unless the right one settles it.
    when({language_.negated(language_.all_of(and_also(right.guards, passes(right.text))))},
         [&] { assign(name, stored(right, held)); });
  });
  return from_stored(name, held);
}

Code Body::fallback(const Expr& formula) {
  hoist(formula);
  Code first = passed_on(formula[0], false);
  if (first.text.empty()) return passed_on(formula[1], false);
  if (first.guards.empty()) return first;
  const Expr& otherwise = formula[1];
  const bool is_plain = otherwise.op == Op::Constant && !otherwise.value.is<Missing>();
  if (is_plain && !first.whole.empty() && language_.has("fallback") &&
      !(language_.has("truthy_ternary") && formula.type.is(TypeKind::Bool)))
    return {language_.fill("fallback", {first.whole, raw(otherwise).text})};
  if (otherwise.op == Op::Constant && !is_plain) return first;
  return choose(
      language_.all_of(first.guards), [&] { return Code{first.text}; },
      [&] { return passed_on(otherwise, false); }, formula.type, name_for(formula));
}

Code Body::requirement(const Expr& formula) {
  const std::string& rule = formula.value.as<std::string>();
  Code result = passed_on(formula[0], false);
  if (rule.empty()) {
    if (program_.facts(formula[1]).raises) cheap(formula[1]);
    return result;
  }
  const bool is_whole = formula.index == kMustBeWhole;
  const Code condition = value(formula[1]);
  fail_if(
      and_also(condition.guards,
               language_.negated(is_whole ? helper("is_whole", {condition.text}) : condition.text)),
      module_.text(rule));
  return result;
}

Code Body::control(const Expr& formula) {
  switch (static_cast<ControlOp>(formula.op)) {
    case ControlOp::Require:
      return requirement(formula);
    case ControlOp::If:
      return branch(formula, false);
    case ControlOp::And:
    case ControlOp::Or:
      return logic(formula);
    case ControlOp::Not: {
      const Code operand = value(formula[0]);
      return {language_.negated(operand.text), operand.guards};
    }
    case ControlOp::Fallback:
      return fallback(formula);
    case ControlOp::Present: {
      Code operand = settled(formula[0]);
      if (operand.text.empty()) return {"false"};
      if (operand.may_fault) operand = pinned(operand, formula[0].type, name_for(formula[0]));
      return {operand.guards.empty() ? "true" : language_.all_of(operand.guards)};
    }
    case ControlOp::Faulted:
      break;
  }
  refuse(formula, "a test for faults");
}

std::string Body::holds(const Expr& condition) {
  const Code code = value(condition);
  return language_.all_of(and_also(code.guards, code.text));
}

}  // namespace tare::generate
