// Undoes the checker's expansions where code has a plainer way, and expands what code lacks.
#include "runtime/analysis/generate/prepare.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/generate/shapes.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::generate {
namespace {

bool is_number(const Expr& formula, double number) {
  return formula.op == Op::Constant && formula.value == Value(number);
}

ExprPtr arithmetic(Op op, const ExprPtr& a, const ExprPtr& b) {
  if (is_number(*b, 1)) return a;
  return op == Op::Multiply && is_number(*a, 1) ? b : build::arithmetic(op, {a, b});
}

ExprPtr scaled(const ExprPtr& amount, double numerator, double denominator) {
  if (numerator == denominator) return amount;
  if (amount->type.is(TypeKind::List)) {
    const Clause clause = build::over(amount);
    return build::each({&clause, 1}, scaled(clause.variable, numerator, denominator));
  }
  return arithmetic(Op::Divide, arithmetic(Op::Multiply, amount, build::number(numerator)),
                    build::number(denominator));
}

bool is_written_out(const Expr& formula) {
  if (formula.op == Op::Constant) return true;
  return !formula.operands.empty() && !formula.draws && !formula.call &&
         std::ranges::all_of(formula.operands,
                             [](const ExprPtr& operand) { return operand->op == Op::Constant; });
}

// Nothing that a game does can change it.
bool is_constant(const Expr& formula) {
  bool reads = !formula.is_closed() || formula.draws;
  std::unordered_set<const Expr*> seen;
  if (!reads)
    walk(formula, seen, [&](const Expr& part) {
      reads = reads || part.op == Op::Param || part.op == Op::Let || part.table >= 0;
    });
  return !reads;
}

// Its clauses, and what the innermost gives.
ExprPtr take_apart(ExprPtr list, std::vector<Clause>& clauses) {
  for (bool is_last = false; !is_last; list = list->operands[3]) {
    clauses.push_back(build::clause_of(*list));
    is_last = list->op == Op::Each;
  }
  return list;
}

ExprPtr search(const Expr& like, Search kind, std::span<const Clause> clauses, const ExprPtr& score,
               ExprPtr x = build::number(0)) {
  const ExprPtr pair = build::record({"score", "item"}, {score, clauses.front().variable});
  return make({.op = Op::Lookup,
               .type = like.type,
               .span = like.span,
               .operands = {build::each(clauses, pair), std::move(x)},
               .index = kind,
               .lenient = like.lenient});
}

// The checker writes `argmax` as the first item that equals the greatest.
ExprPtr best_item(const Expr& item) {
  std::vector<Clause> clauses;
  take_apart(item[0].operands[0], clauses);
  ExprPtr& filter = clauses.back().filter;
  const ExprPtr is_best = filter->op == Op::And ? filter->operands[1] : filter;
  filter = filter->op == Op::And ? filter->operands[0] : build::boolean(true);
  if (filter->op == Op::Fallback && (*filter)[1].value == Value(false))
    filter = filter->operands[0];
  return search(item, (*is_best)[1].op == Op::Least ? kLeast : kGreatest, clauses,
                is_best->operands[0]);
}

// Only rows that share all keys but the last count.
ExprPtr neighbour(const Model& model, const Expr& formula) {
  const ExprPtr& row = formula.operands[0];
  const Table& table = model.tables[row->type.table];
  const ExprPtr rows = build::rows(model, row->type.table);
  const bool is_next = formula.op == Op::Next;
  const ExprPtr position = build::arithmetic(Op::Position, {row});
  const auto shares_keys = [&](const ExprPtr& other) {
    ExprPtr same = build::boolean(true);
    for (const int key : std::span(table.keys).first(table.keys.size() - 1)) {
      std::vector<ExprPtr> sides = {build::column(model, other, key),
                                    build::column(model, row, key)};
      for (ExprPtr& side : sides)
        side = side->type.is(TypeKind::List) ? build::key_text(model, side) : side;
      same = build::both(same, build::test(Op::Equal, sides));
    }
    return same;
  };
  if (table.keys.size() > 1 && table.origin != Origin::Generated) {
    Clause clause = build::over(rows, "other");
    const ExprPtr place = build::arithmetic(Op::Position, {clause.variable});
    clause.filter = build::both(build::test(is_next ? Op::Greater : Op::Less, {place, position}),
                                shares_keys(clause.variable));
    return build::lenient(search(formula, is_next ? kLeast : kGreatest, {&clause, 1}, place));
  }
  Expr item = *build::lenient(build::item(
      rows, build::arithmetic(is_next ? Op::Add : Op::Subtract, {position, build::number(1)})));
  item.name = is_next ? "next" : "previous";
  ExprPtr beside = make(std::move(item));
  if (table.keys.size() < 2) return beside;
  return build::choose(build::fallback(shares_keys(beside), build::boolean(false)), beside,
                       build::none(beside->type));
}

// `x in [a, b]` as `x == a or x == b`; null for any other `any`.
ExprPtr among_few(const Expr& any) {
  constexpr size_t kMostItems = 8;
  const Expr& each = any[0];
  if (each.op != Op::Each || each[1].op != Op::MakeList || !is_written_out(each[1]) ||
      each[1].operands.size() > kMostItems || !build::is_true(each[2]) || each[3].op != Op::Equal ||
      each[3].type.optional || each[3].operands[1] != each.operands[0] ||
      each[3][0].reads(each[0]) || each[3].draws) {
    return nullptr;
  }
  ExprPtr found;
  for (const ExprPtr& item : each[1].operands) {
    const ExprPtr same = build::test(Op::Equal, {each[3].operands[0], item});
    found = found ? build::either(found, same) : same;
  }
  return found;
}

// A message keeps its words, but not the value that it would quote.
ExprPtr plain_requirement(const Expr& require) {
  const Expr& message = require[2].op == Op::Concatenate ? require[2][0] : require[2];
  std::string rule = message.value.as<std::string>();
  rule.resize(std::min(rule.rfind(", but it is"), rule.size()));
  Expr plainer = require;
  plainer.operands = {require.operands[0], require.operands[1]};
  plainer.value = rule;
  if (rule.ends_with("must be a whole number")) {
    plainer.operands[1] = require[1][0].operands[0];
    plainer.index = kMustBeWhole;
  }
  return make(std::move(plainer));
}

ExprPtr in_steps(Expr rounding) {
  ExprPtr step = rounding.operands[1];
  if (step->op != Op::Constant || !step->value.is<double>() || step->value.as<double>() < 0)
    step = build::arithmetic(Op::Abs, {step});
  return arithmetic(
      Op::Multiply,
      build::arithmetic(rounding.op, {arithmetic(Op::Divide, rounding.operands[0], step)}), step);
}

}  // namespace

ExprPtr to_base(const ExprPtr& amount, const Type& type) {
  return is_scaled(type)
             ? scaled(amount, leaf_of(type).size.numerator, leaf_of(type).size.denominator)
             : amount;
}

ExprPtr from_base(const ExprPtr& amount, const Type& type) {
  return is_scaled(type)
             ? scaled(amount, leaf_of(type).size.denominator, leaf_of(type).size.numerator)
             : amount;
}

ExprPtr held_as(const ExprPtr& value, const Type& type) {
  if (!value->type.is(TypeKind::List) || !type.is(TypeKind::List) ||
      shape_of(value->type.item()) == shape_of(type.item()))
    return value;
  if (value->op == Op::MakeList && value->operands.empty())
    return make(Op::MakeList, type.never_missing(), value->span);
  const Clause clause = build::over(value);
  const ExprPtr item = clause.variable->type.is(TypeKind::List)
                           ? held_as(clause.variable, type.item())
                           : clause.variable;
  return build::each({&clause, 1}, build::convert(item, type.item()));
}

ExprPtr Preparer::operator()(const ExprPtr& formula) {
  if (const auto known = prepared_.find(formula); known != prepared_.end()) return known->second;
  ExprPtr prepared = rewritten(formula);
  return prepared_[formula] = prepared;
}

ExprPtr Preparer::rewritten(const ExprPtr& formula) {
  const Op op = formula->op;
  if (op == Op::Variable || op == Op::Constant) return formula;
  if (op == Op::Previous || op == Op::Next) return (*this)(neighbour(model_, *formula));
  if (op == Op::Item && (*formula)[0].op == Op::First) return (*this)(best_item(*formula));
  if (op == Op::Require && formula->operands.size() > 2) {
    const ExprPtr& condition = formula->operands[1];
    const bool always_holds =
        is_constant(*condition) &&
        data_.outcomes(build::once(), condition).front() == Value(List(1, Value(true)));
    return (*this)(always_holds ? formula->operands[0] : plain_requirement(*formula));
  }
  if (op == Op::Lookup && formula->operands.size() > 2) {
    std::vector<Clause> clauses;
    const ExprPtr start = take_apart(formula->operands[0], clauses);
    return (*this)(search(*formula, kBand, clauses, start, formula->operands[1]));
  }
  if (const ExprPtr chain = op == Op::Any ? among_few(*formula) : nullptr) return (*this)(chain);
  Expr copy = *formula;
  if (op == Op::Show || op == Op::ExactText) {
    const Type& shown = (*formula)[0].type;
    copy.value = shown.flavor == Flavor::Percent;
    copy.index = shown.decimals.value_or(-1);
    copy.operands = {from_base((*this)(formula->operands[0]), shown)};
    return make(std::move(copy));
  }
  if (op == Op::Within) copy.index = is_relative(*formula) ? 1 : 0;
  if (copy.call)
    copy.operands.insert(copy.operands.end(), copy.call->inputs.begin(), copy.call->inputs.end());
  for (ExprPtr& operand : copy.operands) operand = (*this)(operand);
  return simplified(std::move(copy));
}

ExprPtr Preparer::simplified(Expr formula) {
  std::vector<ExprPtr>& operands = formula.operands;
  const bool is_numeric = formula.type.is(TypeKind::Number);
  if ((formula.type.is(TypeKind::Dice) || formula.op == Op::Numbers) && is_written_out(formula)) {
    try {
      return build::constant(data_.value_of(make(formula)), formula.type, formula.span);
    } catch (const Error&) {
      // It is a fault, which the code finds if it ever comes to it.
      return make(std::move(formula));
    }
  }
  if (trait_of(formula.op) == Trait::Rounds && operands.size() > 1)
    return in_steps(std::move(formula));
  switch (formula.op) {
    case Op::Named:
      if (!formula.call && formula.name.empty()) return operands[0];
      break;
    case Op::Convert:
      if (formula[0].type.is(TypeKind::List)) return held_as(operands[0], formula.type);
      if (shape_of(formula[0].type.never_missing()) == shape_of(formula.type.never_missing()) &&
          formula[0].type.optional == formula.type.optional && !formula[0].type.is(TypeKind::None))
        return operands[0];
      break;
    case Op::If:
    case Op::Fallback:
      for (size_t at = formula.op == Op::If ? 1 : 0; at < operands.size(); ++at)
        operands[at] = held_as(operands[at], formula.type);
      break;
    case Op::MakeList:
      for (ExprPtr& item : operands) item = held_as(item, formula.type.item());
      break;
    case Op::Multiply:
    case Op::Divide:
      if (is_number(formula[0], 1) || is_number(formula[1], 1))
        return arithmetic(formula.op, operands[0], operands[1]);
      break;
    case Op::Power:
      if (is_number(formula[1], 1)) return operands[0];
      if (is_number(formula[1], 2)) return arithmetic(Op::Multiply, operands[0], operands[0]);
      break;
    case Op::Column:
    case Op::SourceCell:
    case Op::Param:
    case Op::Let:
      return read(std::move(formula));

    case Op::Find:
      return found(std::move(formula));
    case Op::Equal:
    case Op::NotEqual:
      return compared(std::move(formula));
    default:
      break;
  }
  // Dice count in their own measure.
  const bool has_dice = !operands.empty() && formula[0].type.is(TypeKind::Dice);
  const Ratio size = has_dice ? formula[0].type.size : formula.type.size;
  const auto into_dice = [&](ExprPtr& amount) {
    amount = scaled(amount, size.denominator, size.numerator);
  };
  if (formula.type.is(TypeKind::Dice) && formula.op != Op::Successes && formula.op != Op::Named &&
      operands.back()->type.is(TypeKind::Number))
    into_dice(operands.back());
  if (formula.op == Op::AtLeast) into_dice(operands[1]);
  const bool is_amount = has_dice && is_numeric && formula.op != Op::AtLeast &&
                         (formula.op != Op::DicePart || formula.index == 2);
  const bool is_squared = formula.op == Op::DiceVariance;
  ExprPtr made = make(std::move(formula));
  if (is_amount) made = scaled(made, size.numerator, size.denominator);
  return is_squared ? scaled(made, size.numerator, size.denominator) : made;
}

// The same read is the same node, so that code works it out once.
ExprPtr Preparer::read(Expr formula) {
  ExprPtr& known =
      reads_[{formula.op, formula.index, formula.operands.empty() ? nullptr : &formula[0]}];
  if (known) return known;
  const bool is_computed =
      formula.op == Op::Let ? data_.holding_of_let(formula.index) == Holding::Computed
                            : formula.op == Op::Column &&
                                  data_.holding({formula.table, static_cast<int>(formula.index)}) ==
                                      Holding::Computed;
  const ExprPtr node = make(std::move(formula));
  return known = is_computed ? node : to_base(node, node->type);
}

ExprPtr Preparer::found(Expr find) {
  const Table& table = model_.tables[find.table];
  if (table.keys.empty()) {
    find.op = Op::Item;
    find.operands.insert(find.operands.begin(), build::rows(model_, find.table));
    return make(std::move(find));
  }
  if (goes_by_position(table)) {
    throw Error(
        error("generated code cannot find a row by a key that is dice, or that may be missing")
            .at(find.span)
            .suggest("pick the row out with `argmax` or `argmin`, or keep some with `where`"));
  }
  std::vector<ExprPtr> keys;
  for (size_t at = 0; at < table.keys.size(); ++at) {
    for (ExprPtr& part :
         index_keys(model_, from_base(find.operands[at], table.columns[table.keys[at]].type)))
      keys.push_back(std::move(part));
  }
  find.operands = std::move(keys);
  return make(std::move(find));
}

// A copy of a row that the game has changed is still that row.
ExprPtr Preparer::compared(Expr comparison) {
  for (ExprPtr& side : comparison.operands) {
    if (!side->type.is(TypeKind::Row)) continue;
    const std::vector<ExprPtr> keys = index_keys(model_, side);
    side = keys.size() == 1 ? keys.front() : build::arithmetic(Op::Position, {side});
  }
  const Expr& left = comparison[0];
  const Expr& right = comparison[1];
  if (left.op == Op::Convert && left[0].type.is(TypeKind::Choice) && right.op == Op::Constant &&
      right.value.is<std::string>() &&
      std::ranges::count(*left[0].type.names, right.value.as<std::string>()) > 0) {
    comparison.operands = {left.operands[0],
                           build::constant(right.value, left[0].type.never_missing())};
  }
  return make(std::move(comparison));
}

}  // namespace tare::generate
