// Finds searches and requirements in the operations that the checker made of them.
#include "runtime/analysis/generate/expansions.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/generate/prepare.h"

namespace tare::generate {
namespace {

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

}  // namespace

bool is_written_out(const Expr& formula) {
  if (formula.op == Op::Constant) return true;
  return !formula.operands.empty() && !formula.draws && !formula.call &&
         std::ranges::all_of(formula.operands,
                             [](const ExprPtr& operand) { return operand->op == Op::Constant; });
}

bool is_constant(const Expr& formula) {
  bool reads = !formula.is_closed() || formula.draws;
  std::unordered_set<const Expr*> seen;
  if (!reads)
    walk(formula, seen, [&](const Expr& part) {
      reads = reads || part.op == Op::Param || part.op == Op::Let || part.table >= 0;
    });
  return !reads;
}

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

ExprPtr band_search(const Expr& lookup) {
  std::vector<Clause> clauses;
  const ExprPtr start = take_apart(lookup.operands[0], clauses);
  return search(lookup, kBand, clauses, start, lookup.operands[1]);
}

}  // namespace tare::generate
