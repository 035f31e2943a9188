// Decides what each call runs, and tells each function what its calls give it.
#include <algorithm>
#include <cmath>

#include "runtime/analysis/generate/program.h"
#include "runtime/analysis/generate/shapes.h"

namespace tare::generate {
namespace {

// A table that is passed is indexed by key, and a list by position.
bool indexes_rows(const Routine& routine) {
  bool indexes = false;
  std::unordered_set<const Expr*> seen;
  walk(*routine.checked, seen, [&](const Expr& part) {
    indexes =
        indexes || (part.op == Op::Item && part.type.is(TypeKind::Row) && !part[0].is_closed() &&
                    part[0].op != Op::First && part[1].op != Op::Pick);
  });
  return indexes;
}

}  // namespace

const Routine* Program::callee(const Expr& formula) {
  if (formula.op != Op::Let && formula.op != Op::Column && !formula.call) return nullptr;
  if (const auto known = callees_.find(&formula); known != callees_.end()) return known->second;
  const Routine* routine = choose_callee(formula);
  return callees_[&formula] = routine;
}

const Routine* Program::choose_callee(const Expr& formula) {
  const int index = static_cast<int>(formula.index);
  if (formula.op == Op::Let)
    return &definition(Routine::Kind::Let, index, 0,
                       is_scaled(formula.type) && data_.holding_of_let(index) == Holding::Computed);
  if (formula.op == Op::Column) {
    if (data_.holding({formula.table, index}) != Holding::Computed) return nullptr;
    return &definition(Routine::Kind::Column, formula.table, index, is_scaled(formula.type));
  }
  const std::vector<Type> types = input_types(*formula.call);
  const auto inputs = std::span(formula.operands).subspan(1);
  const auto variant = [&](bool is_inner) -> const Routine* {
    Diagnostics unsaid;
    const Routine* routine = std::ranges::any_of(types, belongs_to_sim)
                                 ? nullptr
                                 : function(formula.call->function, types, is_inner, unsaid);
    if (routine == nullptr ||
        shape_of(routine->result.never_missing()) != shape_of(formula.type.never_missing()))
      return nullptr;
    for (size_t at = 0; at < inputs.size(); ++at) {
      const Expr& input = *routine->inputs[at];
      if (absorbed_.contains(&input)) mark_absorbed(*inputs[at]);
      Facts given = facts(*inputs[at]);
      // In Tare, a fault in an input that is not needed does no harm.
      if (given.raises && !surely_needs(*routine->body, input) &&
          !surely_needs(formula[0], *inputs[at]))
        return nullptr;
      if (shape_of(inputs[at]->type.never_missing()) != shape_of(input.type.never_missing()))
        return nullptr;
      if (input.type.is(TypeKind::List) && input.type.item().is(TypeKind::Row) &&
          indexes_rows(*routine))
        return nullptr;
      given.raises = given.loops = false;
      // In steps, so that a function that is given its own result settles soon.
      given.large = std::min(std::ceil(given.large / 15) * 15, kLargestDigits);
      given.small = std::min(std::ceil(given.small / 15) * 15, kSmallestDigits);
      Facts& known = variables_[&input];
      given = either(given, known);
      has_learnt_ = has_learnt_ || given != known;
      known = given;
    }
    return routine;
  };
  const Routine* outer = variant(false);
  if (outer == nullptr) return nullptr;
  if (is_scaled(outer->result) || std::ranges::any_of(types, is_scaled)) return variant(true);
  const Routine* inner = absorbed_.contains(&formula) ? variant(true) : nullptr;
  return inner != nullptr && of_result(*inner).overflowed ? inner : outer;
}

std::span<const ExprPtr> Program::parts(const Expr& formula) {
  const std::span operands(formula.operands);
  if (formula.call) return callee(formula) != nullptr ? operands.subspan(1) : operands.first(1);
  if (formula.binds_variable()) return operands.subspan(1, 3);
  if (family_of(formula.op) == Family::Draw)
    return operands.first(formula.op == Op::Uniform ? 2 : 1);
  return operands;
}

size_t Program::known_row(const Expr& find) {
  List key;
  for (const ExprPtr& part : find.operands)
    key.push_back(part->op == Op::Constant ? part->value : Value());
  if (data_.is_listed_by_code(find.table) || std::ranges::count(key, Value()) > 0) return 0;
  const List& keys = data_.keys(find.table);
  const auto found = std::ranges::find(keys, Value(key));
  return found == keys.end() ? 0 : static_cast<size_t>(found - keys.begin()) + 1;
}

bool surely_needs(const Expr& whole, const Expr& part) {
  std::unordered_map<const Expr*, bool> known;
  const auto needs = [&](const auto& self, const Expr& formula) -> bool {
    if (&formula == &part) return true;
    if (formula.height <= part.height) return false;
    if (const auto found = known.find(&formula); found != known.end()) return found->second;
    const auto operand = [&](size_t at) { return self(self, formula[at]); };
    bool is_needed = false;
    if (formula.op == Op::If) {
      is_needed = operand(0) || (!formula[0].type.optional && operand(1) && operand(2));
    } else if (formula.op == Op::And || formula.op == Op::Or || formula.op == Op::Fallback ||
               formula.call) {
      is_needed = operand(0);
    } else if (formula.binds_variable()) {
      is_needed = operand(1);
    } else {
      for (size_t at = 0; at < formula.operands.size() && !is_needed; ++at) is_needed = operand(at);
    }
    return known[&formula] = is_needed;
  };
  return needs(needs, whole);
}

}  // namespace tare::generate
