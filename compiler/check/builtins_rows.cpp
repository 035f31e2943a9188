// The built-in functions that find rows or compare them.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/formula.h"
#include "compiler/check/groups.h"
#include "compiler/check/keys.h"

namespace tare::check {
namespace {

ExprPtr as_number(const ExprPtr& value) {
  return value->type.is(TypeKind::Choice) ? retyped(value, Type::number()) : value;
}

// An operation that gives a value of the first `for`, which may itself be missing.
ExprPtr picked(const Call& call, Op op, const Comprehension& from, std::vector<ExprPtr> operands) {
  const Type& type = from.clauses.front().variable->type;
  Expr item = *call.node(op, type, std::move(operands));
  item.type.optional = item.type.optional || type.optional;
  return make(std::move(item));
}

// The first value of the first `for` whose item is the least or the greatest.
ExprPtr best_item(Call& call) {
  const auto from = comprehension_of(call, "u.hp for u in units");
  if (!from) return failure();
  const Operand& list = call.inputs[0];
  const ExprPtr among = from->item->type.is(TypeKind::Number)
                            ? list.value
                            : build::each(from->clauses, as_number(from->item), list.span);
  const ExprPtr best = build::lenient(call.node(call.op, among->type.item().derived(), {among}));
  const ExprPtr is_best = build::test(Op::Equal, {as_number(from->item), best}, call.span);
  const ExprPtr found = build::each(build::narrowed(from->clauses, is_best),
                                    from->clauses.front().variable, call.span);
  return picked(call, Op::Item, *from, {build::first(found, 1), build::number(1)});
}

ExprPtr lookup(Call& call) {
  const auto from = comprehension_of(call, "bands.start, x");
  if (!from) return failure();
  ExprPtr reached = compare(call.context, Op::LessEqual, {from->item, call.inputs[0].span},
                            call.inputs[1], call.span);
  if (reached->type.is_error()) return reached;
  const std::vector<Clause> filled =
      from->item->type.optional ? build::narrowed(from->clauses, build::present(from->item))
                                : from->clauses;
  return picked(
      call, Op::Lookup, *from,
      {build::each(filled, as_number(from->item), call.span), as_number(reached->operands[1]),
       build::each(filled, filled.front().variable, call.span)});
}

ExprPtr find(Call& call) {
  ExprPtr rows = looked_through(call.context, call.inputs[0]);
  if (rows->type.is_error()) return rows;
  if (rows->op == Op::Members)
    return find_member(call.context, rows, std::span(call.inputs).subspan(1), call.span, true);
  if (rows->op != Op::Rows) {
    return wrong_type(call.context, call.inputs[0], call.user(), "a whole table").value;
  }
  const ExprPtr row =
      find_row(call.context, rows->table, std::span(call.inputs).subspan(1), call.span, true);
  return row->op == Op::Find ? located(row, call.span, call.name) : row;
}

ExprPtr position(Call& call) {
  if (const Type& type = call.inputs[0].type(); type.is_member())
    return build::field(call.inputs[0].value, type.fixed_fields(), call.span);
  return call.takes(0, TypeKind::Row) ? call.result(Type::number()) : failure();
}

ExprPtr neighbour(Call& call) {
  if (!call.takes(0, TypeKind::Row)) return failure();
  Expr row = *call.result(call.inputs[0].type());
  row.type.optional = true;
  return make(std::move(row));
}

ExprPtr dominates(Call& call) {
  if (!call.takes_all(TypeKind::Row) || call.unified(call.inputs).is_error()) return failure();
  const int table = call.inputs[0].type().table;
  const Table& compared = call.context.model.tables[table];
  ExprPtr no_worse = build::boolean(true);
  ExprPtr better;
  std::vector<ExprPtr> differences;
  for (int column = 0; column < std::ssize(compared.columns); ++column) {
    const Better wanted = compared.columns[column].better;
    if (wanted == Better::Neither) continue;
    ExprPtr high = read_column(call.context, call.inputs[0].value, column, call.span);
    if (high->type.is_error()) return high;
    ExprPtr low = build::column(call.context.model, call.inputs[1].value, column, call.span);
    if (wanted == Better::Lower) std::swap(high, low);
    differences.push_back(build::test(Op::Greater, {high, low}));
    better = better ? build::either(better, differences.back()) : differences.back();
    no_worse = build::both(no_worse, build::test(Op::GreaterEqual, {high, low}));
  }
  if (!better) {
    if (call.context.names.tables[table].incomplete) return failure();
    return call.context.fail(
        error(fmt::format("no column of `{}` says which way is better", compared.name))
            .at(call.span)
            .suggest(
                "give the columns that count `(better: \"higher\")` or `(better: \"lower\")`"));
  }
  ExprPtr verdict = call.node(Op::And, Type::boolean(), {no_worse, better});
  for (const ExprPtr& difference : differences) verdict = missing_with(difference, verdict);
  return verdict;
}

}  // namespace

std::optional<Comprehension> comprehension_of(Call& call, std::string_view example) {
  const Operand& list = call.inputs[0];
  const bool of_choices = list.is(TypeKind::List) && list.type().item().is(TypeKind::Choice);
  if (!of_choices && !call.takes_list_of(0, TypeKind::Number)) return std::nullopt;
  ExprPtr level = looked_through(call.context, list);
  if (level->type.is_error()) return std::nullopt;
  if (!level->binds_variable()) {
    call.context.fail(
        error(fmt::format("{} needs a column or a `for`, to have something to pick", call.user()))
            .at(list.span, "this is only a list of values")
            .suggest(fmt::format("write it like `{}({})`", call.name, example)));
    return std::nullopt;
  }
  Comprehension found;
  for (bool last = false; !last; level = level->operands[3]) {
    found.clauses.push_back(build::clause_of(*level));
    last = level->op == Op::Each;
  }
  found.item = level->type.is(TypeKind::Number) ? level : retyped(level, list.type().item());
  return found;
}

Builtins row_builtins() {
  return {
      {"argmin", "u.hp for u in units",
       "The row or item that gives the least value; the first if they tie.", 1, 1, best_item,
       Op::Least},
      {"argmax", "u.hp for u in units",
       "The row or item that gives the greatest value; the first if they tie.", 1, 1, best_item,
       Op::Greatest},
      {"lookup", "table.column, x", "The row with the greatest value that is at most `x`.", 2, 2,
       lookup},
      {"find", "table, key", "The row with that key, or missing if there is none.", 2, kAnyNumber,
       find},
      own(Op::Position, position),
      own(Op::Previous, neighbour),
      own(Op::Next, neighbour),
      {"dominates", "a, b",
       "Whether row `a` is no worse than `b` in any column with `better:`, and better in one.", 2,
       2, dominates},
      {"equilibrium", "matchups.win_rate, row", "How often perfect players pick that row.", 2, 2,
       equilibrium},
  };
}

}  // namespace tare::check
