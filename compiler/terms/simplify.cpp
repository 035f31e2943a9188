// Rewrites a term that is being made into a simpler one with the same bits.
#include <algorithm>

#include "compiler/kernel/meaning.h"
#include "compiler/terms/graph.h"

namespace tare::plan {
namespace {

using kernel::from_word;
using kernel::Op;
using kernel::to_word;

template <class Result, class Operand>
Word run(Result (*meaning)(Operand), Word a, Word /*b*/) {
  return to_word(meaning(from_word<Operand>(a)));
}

template <class Result, class Operand>
Word run(Result (*meaning)(Operand, Operand), Word a, Word b) {
  return to_word(meaning(from_word<Operand>(a), from_word<Operand>(b)));
}

Word folded(Op op, Word a, Word b) {
  switch (op) {
#define TARE_FOLD(name, ...) \
  case Op::name:             \
    return run(kernel::meaning::name, a, b);
    TARE_PURE_OPS(TARE_FOLD)
#undef TARE_FOLD
    default:
      return 0;
  }
}

bool is_float_of_variable(Term term) {
  return term->is(Op::ToFloat) && term->operands[0]->is(Form::Variable);
}

bool is_number(Term term, double value) {
  return term->is(Form::Constant) && term->number() == value;
}

// The word that a load reads from a list written word by word, or null.
Term listed_word(const Node& load) {
  const std::span<const Term> words = words_listed_at(load.operands[0]);
  const Term index = load.operands[1];
  if (!index->is(Form::Constant) || index->value < 0 || index->value >= std::ssize(words))
    return nullptr;
  const Term word = words[static_cast<size_t>(index->value)];
  return word->kind == load.kind && load.kind != Kind::Bool ? word : nullptr;
}

bool are_opposites(Term a, Term b) {
  return (a->is(Op::Not) && a->operands[0] == b) || (b->is(Op::Not) && b->operands[0] == a);
}

}  // namespace

std::span<const Term> words_listed_at(Term address) {
  if (!address->is(Form::Result)) return {};
  const Term call = address->operands[0];
  const bool is_listed =
      call->is(Form::Call) && call->value == static_cast<Word>(kernel::Routine::MakeList);
  return is_listed ? std::span(call->operands).subspan(1) : std::span<const Term>();
}

Term Graph::simplified(const Node& node) {
  if (node.is(Form::Pure)) return simplified_pure(node);
  if (node.is(Form::Select)) return simplified_select(node);
  if (node.is(Form::Load)) return listed_word(node);
  if (node.is(Form::Result) && node.operands[0]->is(Form::Call) &&
      node.operands[0]->operands[0]->is_false()) {
    return constant(node.kind, 0);
  }
  return nullptr;
}

Term Graph::simplified_pure(const Node& node) {
  const auto op = static_cast<Op>(node.value);
  const Term a = node.operands.front();
  const Term b = node.operands.back();
  if (a->is(Form::Constant) && b->is(Form::Constant)) {
    return constant(node.kind, folded(op, a->value, b->value));
  }
  if (const Term chosen = chosen_outside(node)) return chosen;
  switch (op) {
    case Op::And:
    case Op::Or: {
      const Word decisive = op == Op::Or ? 1 : 0;
      if (a->is_constant(decisive) || b->is_constant(decisive) || are_opposites(a, b)) {
        return constant(Kind::Bool, decisive);
      }
      if (a->is(Form::Constant)) return b;
      return b->is(Form::Constant) || a == b ? a : nullptr;
    }
    case Op::Not:
      return a->is(Op::Not) ? a->operands[0] : nullptr;
    case Op::ToInt:
      // Items and trials are numbered from 1.
      for (size_t side = 0; a->is(Op::Add) && side < 2; ++side) {
        if (is_number(a->operands[side], 1) && is_float_of_variable(a->operands[1 - side]))
          return apply(Op::IntAdd, a->operands[1 - side]->operands[0], integer(1));
      }
      return is_float_of_variable(a) ? a->operands[0] : nullptr;
    case Op::IsNan:
      return a->bounds.may_be_nan ? nullptr : boolean(false);
    case Op::Multiply:
      if (is_number(a, 1)) return b;
      [[fallthrough]];
    case Op::Divide:
      return is_number(b, 1) ? a : nullptr;
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::RoundEven:
      return a->bounds.whole ? a : nullptr;
    case Op::IntAdd:
      if (a->is_constant(0)) return b;
      [[fallthrough]];
    case Op::IntSubtract:
      return b->is_constant(0) ? a : nullptr;
    case Op::IntMultiply:
      return b->is_constant(1) ? a : nullptr;
    case Op::IntEqual:
      return a == b ? boolean(true) : nullptr;
    default:
      return nullptr;
  }
}

// Where only a choice between two numbers changes in a loop, both results are worked out before it.
Term Graph::chosen_outside(const Node& node) {
  if (node.kind != Kind::Float || node.operands.size() != 2) return nullptr;
  for (const size_t side : {0, 1}) {
    const Term choice = node.operands[side];
    const Term other = node.operands[1 - side];
    if (!choice->is(Form::Select)) continue;
    const uint64_t fixed = choice->operands[1]->free | choice->operands[2]->free | other->free;
    if (std::bit_width(fixed) >= std::bit_width(choice->operands[0]->free)) continue;
    const auto with = [&](Term number) {
      return apply(static_cast<Op>(node.value), side == 0 ? number : other,
                   side == 0 ? other : number);
    };
    const Term then = with(choice->operands[1]);
    return select(choice->operands[0], then, with(choice->operands[2]));
  }
  return nullptr;
}

Term Graph::simplified_select(const Node& node) {
  const Term condition = node.operands[0];
  const Term then = node.operands[1];
  const Term otherwise = node.operands[2];
  if (condition->is_true() || then == otherwise) return then;
  if (condition->is_false()) return otherwise;
  if (condition->is(Op::Not)) return select(condition->operands[0], otherwise, then);
  if (then->is(Form::Select) && then->operands[2] == otherwise)
    return select(both(condition, then->operands[0]), then->operands[1], otherwise);
  if (then->is(Form::Select) && then->operands[1] == otherwise)
    return select(unless(condition, then->operands[0]), then->operands[2], otherwise);
  if (node.kind != Kind::Bool) return nullptr;
  if (otherwise->is_false()) return both(condition, then);
  if (then->is_true()) return either(condition, otherwise);
  if (then->is_false()) return unless(otherwise, condition);
  return otherwise->is_true() ? either(negation(condition), then) : nullptr;
}

}  // namespace tare::plan
