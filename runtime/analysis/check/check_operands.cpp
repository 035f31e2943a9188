// Goes down through a condition's logic to the values that it compares.
#include "runtime/analysis/check/check_operands.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/model/build.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

constexpr size_t kMostOperands = 12;
constexpr int kFinestDecimals = 15;

class OperandFinder {
 public:
  explicit OperandFinder(const Expr& condition) : whole_(condition.span) {}

  void visit(const ExprPtr& part) {
    if (!seen_.insert(part.get()).second || part->op == Op::Constant) return;
    if (part->op == Op::Any || part->op == Op::All) {
      visit_quantifier(*part);
    } else if (is_worth_showing(*part)) {
      add(part->span.one_line(), part);
    } else {
      for (const ExprPtr& operand : part->operands) visit(operand);
    }
  }

  std::vector<CheckOperand> found;

 private:
  bool is_worth_showing(const Expr& part) const {
    if (!part.span || part.binds_variable()) return part.binds_variable();
    if (part.type.is(TypeKind::Bool))
      return part.op == Op::Column || part.op == Op::Let || part.op == Op::Param;
    return part.span != whole_;
  }

  // Names the first item that decided it, or for `x in list` the value that was looked for.
  void visit_quantifier(const Expr& quantifier) {
    const Expr& list = quantifier[0];
    if (list.op != Op::Each) return;
    const ExprPtr& variable = list.operands[0];
    if (!variable->span) {
      for (const ExprPtr& operand : list[3].operands) {
        if (!std::ranges::binary_search(operand->free_variables, variable.get())) visit(operand);
      }
      if (list[1].op == Op::Column) visit(list.operands[1]);
      return;
    }
    const ExprPtr decides =
        quantifier.op == Op::Any ? list.operands[3] : build::negation(list.operands[3]);
    const Clause deciding{variable, list.operands[1], build::both(list.operands[2], decides)};
    add(variable->name,
        build::item(build::first(build::each({&deciding, 1}, variable), 1), build::number(1)));
  }

  void add(std::string name, const ExprPtr& value) {
    const bool is_long_list = value->type.is(TypeKind::List) && value->op != Op::Column;
    if (is_long_list || found.size() == kMostOperands ||
        std::ranges::find(found, name, &CheckOperand::name) != found.end())
      return;
    found.push_back({std::move(name), value});
  }

  Span whole_;
  std::unordered_set<const Expr*> seen_;
};

}  // namespace

std::vector<CheckOperand> operands_of(const ExprPtr& condition) {
  OperandFinder finder(*condition);
  finder.visit(condition);
  return std::move(finder.found);
}

std::vector<double> numbers_written_in(const Expr& condition) {
  std::vector<double> numbers;
  std::unordered_set<const Expr*> seen;
  walk(condition, seen, [&](const Expr& part) {
    if (part.op == Op::Constant && part.span && part.value.is<double>())
      numbers.push_back(part.value.as<double>());
  });
  return numbers;
}

std::string shown_apart(double number, const Type& type, std::span<const double> others) {
  Format format = type.format();
  const auto shown = [&](double any) { return show_value(type.size.from_base(any), format); };
  const auto is_mistaken_for = [&](double other) {
    return !nearly_equal(number, other) && shown(number) == shown(other);
  };
  for (int decimals = format.decimals.value_or(0) + 1;
       decimals <= kFinestDecimals && std::ranges::any_of(others, is_mistaken_for); ++decimals)
    format.decimals = decimals;
  return shown(number);
}

}  // namespace tare
