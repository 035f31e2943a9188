// Lowers each formula once in its scope, and sends its operation to its family.
#include "compiler/lower/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <unordered_set>
#include <utility>

#include "compiler/lower/aggregates.h"
#include "compiler/lower/comparisons.h"
#include "compiler/lower/control.h"
#include "compiler/lower/dice.h"
#include "compiler/lower/draws.h"
#include "compiler/lower/lists.h"
#include "compiler/lower/numbers.h"
#include "compiler/lower/rows.h"
#include "compiler/lower/sims.h"
#include "compiler/lower/statements.h"
#include "compiler/lower/text.h"
#include "compiler/lower/values.h"

namespace tare::plan {
namespace {

bool reads_cycle(const Model& model, const Expr& formula, int cycle) {
  bool reads = false;
  std::unordered_set<const Expr*> seen;
  walk(formula, seen, [&](const Expr& part) {
    reads = reads || (part.op == Op::Column &&
                      model[{part.table, static_cast<int>(part.index)}].cycle == cycle);
  });
  return reads;
}

bool gives_rows(const Model& model, const Expr& list) {
  return std::ranges::any_of(model.tables, [&](const Table& table) {
    return table.combinations.get() == &list ||
           std::ranges::any_of(table.clauses, [&](const Clause& clause) {
             return &underlying(model, *clause.source) == &list;
           });
  });
}

// A closed formula will be a stage of its own, which knows nothing of the rows around it.
Site site_of_stage(const Model& model, const Expr& closed, std::vector<Term> guards) {
  std::erase_if(guards, [](Term guard) { return !guard->is_closed(); });
  // A table has the same rows wherever it is read, since its rows index shared arrays.
  if (!guards.empty() && closed.type.is(TypeKind::List) && gives_rows(model, closed))
    guards.clear();
  return {.guards = std::move(guards)};
}

Scalars lower_by_family(Lowering& context, const Expr& expr) {
  switch (family_of(expr.op)) {
    case Family::Value:
      return lower_value(context, expr);
    case Family::Control:
      return lower_control(context, expr);
    case Family::Comparison:
      return lower_comparison(context, expr);
    case Family::Arithmetic:
      return expr.type.is(TypeKind::Dice) ? lower_dice(context, expr)
                                          : lower_arithmetic(context, expr);
    case Family::Dice:
      return lower_dice(context, expr);
    case Family::Text:
      return lower_text(context, expr);
    case Family::List:
      return lower_list(context, expr);
    case Family::Aggregate:
      return lower_aggregate(context, expr);
    case Family::Row:
      return lower_row(context, expr);
    case Family::Draw:
      return lower_draw(context, expr);
    case Family::Statement:
      return lower_statement(context, expr);
    case Family::Sim:
      return lower_sim(context, expr);
  }
  unexpected(expr.op);
}

}  // namespace

Lowering::Lowering(Translation& shared, int depth, int within_cycle)
    : translation(shared),
      model(shared.model),
      graph(shared.graph),
      scalars(graph),
      math(graph),
      site{.depth = depth},
      cycle(within_cycle) {}

Scalars Lowering::lower(const Expr& expr) {
  const Scopes::Mark home = scopes.home_of(expr);
  if (expr.op == Op::Variable) return Scopes::value_bound_in(home);
  if (cycle >= 0 && expr.is_closed() && !reads_cycle(model, expr, cycle)) {
    // Under the cell's guards, what must be the same for all, such as a table's rows, would not be.
    const int own_cycle = std::exchange(cycle, -1);
    Scalars value = lower(expr);
    cycle = own_cycle;
    return value;
  }
  const Checkpoint checkpoint(*this);
  if (expr.is_closed() && cycle < 0) site = site_of_stage(model, expr, std::move(site.guards));
  if (const Scopes::Memo* known = Scopes::recall(home, expr, site.guards)) {
    used_guards = used_guards || known->used_guards;
    return known->value;
  }
  const bool used_before = std::exchange(used_guards, false);
  Scopes::Memo memo{.guards = site.guards};
  memo.value = lower_by_family(*this, expr);
  memo.used_guards = used_guards;
  if (!used_guards) memo.guards.clear();
  used_guards = used_guards || used_before;
  return Scopes::remember(home, expr, std::move(memo)).value;
}

Scalars Lowering::lower_under(Term guard, const Expr& expr) {
  const Checkpoint checkpoint(*this);
  if (!guard->is_true()) site.guards.push_back(guard);
  return lower(expr);
}

std::vector<Scalars> Lowering::lower_operands(const Expr& expr) {
  std::vector<Scalars> operands;
  operands.reserve(expr.operands.size());
  for (const ExprPtr& operand : expr.operands) operands.push_back(lower(*operand));
  return operands;
}

void Lowering::enter_row(int table, Term row) {
  scopes.enter_row(*model.tables[table].self, scalars.of({}, {row}));
  site.depth = std::max(site.depth, row->innermost_level() + 1);
}

void unexpected(Op op) {
  throw std::logic_error(fmt::format("operation {} cannot be lowered here", fmt::underlying(op)));
}

}  // namespace tare::plan
