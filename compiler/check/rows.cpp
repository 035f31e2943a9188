// Checks what decides a table's rows and keys: its `for`s, or its file's `where`.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/program.h"
#include "compiler/model/presentation.h"
#include "compiler/model/rewrite.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

// The type of the key that a clause's variable is.
Type variable_type(Context& context, const Clause& clause, const syntax::Clause& written) {
  Type type = clause.variable->type;
  if (type.is_error()) return type;
  if (type.optional || clause.source->type.optional) {
    const std::string source = Operand{clause.source, written.source.span}.quoted();
    return context
        .fail(error(fmt::format("`{}` is a key, so it cannot be missing", written.variable.text))
                  .at(written.source.span, "may be missing, or hold missing values")
                  .suggest(type.optional
                               ? fmt::format("`distinct({})` leaves out what is missing", source)
                               : "give what may be missing a fallback with `??`"))
        ->type;
  }
  const bool is_choice =
      looked_through(context, {clause.source, written.source.span})->op == Op::Combinations;
  const Type& part = is_choice && type.is(TypeKind::List) ? type.item() : type;
  if (part.optional || (!may_be_key(part) && !part.is(TypeKind::Row))) {
    return context
        .fail(error(fmt::format("`{}` is a key, so it cannot be {}", written.variable.text,
                                type.description()))
                  .at(written.source.span))
        ->type;
  }
  if (type.flavor == Flavor::AnyMeasure) type.flavor = Flavor::Plain;
  return type;
}

ExprPtr without_repeats(Context& context, const Operand& operand, const syntax::Clause& written) {
  const ExprPtr& source = operand.value;
  const ExprPtr list = looked_through(context, operand);
  if (list->op == Op::Rows || list->op == Op::Range || list->op == Op::Distinct) return source;
  if (list->op == Op::Combinations)
    return with_operand(*list, 0,
                        without_repeats(context, {list->operands[0], (*list)[0].span}, written));
  const auto length = [](const ExprPtr& of) { return build::arithmetic(Op::Length, {of}); };
  const ExprPtr distinct = build::spreading(Op::Distinct, source->type, operand.span, {source});
  const std::string message =
      fmt::format("`{}` is a key, but its list holds a value twice; `distinct({})` keeps each once",
                  written.variable.text, operand.quoted());
  return build::require(source, build::test(Op::Equal, {length(distinct), length(source)}),
                        build::text(message), operand.span);
}

void check_generated_rows(Context& context, const syntax::Table& written, Table& table) {
  Scope scope;
  std::vector<Clause> clauses = check_clauses(context, scope, written.clauses);
  std::vector<std::string> names;
  std::vector<ExprPtr> variables;
  bool is_grid = true;
  for (size_t at = 0; at < clauses.size(); ++at) {
    Clause& clause = clauses[at];
    table.columns[at].type = variable_type(context, clause, written.clauses[at]);
    if (!table.columns[at].type.is_error()) {
      clause.source = without_repeats(context, {clause.source, written.clauses[at].source.span},
                                      written.clauses[at]);
    }
    is_grid = is_grid && clause.source->is_closed();
    names.push_back(clause.variable->name);
    variables.push_back(clause.variable);
  }
  if (!is_grid && !clauses_failed(clauses)) {
    table.combinations =
        build::each(clauses, build::record(std::move(names), std::move(variables)), table.span);
  }
  table.clauses = std::move(clauses);
}

// A key that holds a row is made of that row's key, which must come to an end, and soon.
void check_nested_keys(Context& context, Table& table) {
  size_t parts = 0;
  for (const int key : table.keys) {
    Column& column = table.columns[key];
    if (!need_keys(context, column.type, column.span)) column.type = {};
    parts += build::key_parts(context.model, build::variable(column.name, column.type)).size();
    if (parts <= limits::kLoopDepth) continue;
    context.fail(
        error(fmt::format("the key of `{}` has more than {} parts", table.name, limits::kLoopDepth))
            .at(column.span));
    for (const int other : table.keys) table.columns[other].type = {};
    return;
  }
}

}  // namespace

void check_rows(Program& program, int index) {
  Table& table = program.model.tables[index];
  Context context(program.session);
  if (table.origin == Origin::Generated) {
    check_generated_rows(context, *program.tables[index].syntax, table);
  }
  check_nested_keys(context, table);
}

void check_filter(Program& program, int index) {
  Table& table = program.model.tables[index];
  const auto& written = program.tables[index]->filter;
  if (table.unfiltered < 0 || !written) return;
  Table& twin = program.model.tables[table.unfiltered];
  Context context(program.session);
  table.filter = check_condition(context, {.self = twin.self}, *written, "`where`");
  const auto mark = [&](int64_t column) {
    table.columns[column].filters = twin.columns[column].filters = true;
  };
  std::unordered_set<const Expr*> seen;
  walk(*table.filter, seen, [&](const Expr& expr) {
    if (expr.op == Op::Column && expr.table == table.unfiltered) mark(expr.index);
    const bool by_keys = expr.op == Op::Previous || expr.op == Op::Next;
    if (by_keys && expr.type.table == table.unfiltered) std::ranges::for_each(table.keys, mark);
  });
}

}  // namespace tare::check
