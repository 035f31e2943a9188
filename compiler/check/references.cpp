// Checks names, `row.column` and `table[key]`.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numbers>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/declared.h"
#include "compiler/check/dice.h"
#include "compiler/check/formula.h"
#include "compiler/check/groups.h"
#include "compiler/check/keys.h"
#include "compiler/check/runs.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kValueHabits = {{
    {"null", "none"},
    {"nil", "none"},
    {"yes", "true"},
    {"no", "false"},
    {"infinity", "inf"},
    {"this", "self"},
}};

std::vector<std::string> visible_names(const Context& context, const Scope& scope) {
  std::vector<std::string> names = {"pi", "inf", "true", "false", "none"};
  add_names(names, context.names.value_names);
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    add_names(names, level->locals);
    if (level->self) add_names(names, context.names.tables[level->self->type.table].columns);
  }
  return names;
}

// What else the name stands for, if that explains the mistake better than a slip would.
std::string other_role(const Context& context, const Scope& scope, const std::string& name) {
  if (name == "base") {
    return "`base.column` reads the row after `like`, in a `unit` that has one";
  }
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    if (level->locals.size() != 1) continue;
    const auto& [local, value] = *level->locals.begin();
    if (value->type.is(TypeKind::Row) &&
        context.names.tables[value->type.table].column(name) >= 0) {
      return fmt::format("to read that column of the row, write `{}.{}`", local, name);
    }
  }
  if (context.names.modules.contains(name)) {
    return fmt::format("it is a module, and each of its functions takes inputs: `{}.name(...)`",
                       name);
  }
  for (size_t table = 0; table < context.names.tables.size(); ++table) {
    if (context.names.tables[table].column(name) < 0) continue;
    return fmt::format("it is a column of `{0}`: `{0}.{1}` is all of it, and `{0}[key].{1}` a cell",
                       context.model.tables[table].name, name);
  }
  if (context.names.function_names.contains(name) || find_builtin(name) != nullptr) {
    return fmt::format("it is a function, so give it its inputs: `{}(...)`", name);
  }
  if (context.names.measure_names.contains(name)) {
    return fmt::format("it is a measure, so put a number before it: `1 {}`", name);
  }
  return {};
}

ExprPtr unknown_name(Context& context, const Scope& scope, const syntax::Name& name) {
  const ExprPtr& self = scope.outermost().self;
  if (context.names.incomplete || (self && context.names.tables[self->type.table].incomplete)) {
    return failure();
  }
  Diagnostic problem = error(fmt::format("there is no value called `{}`", name.text)).at(name.span);
  if (!context.searches_for_help()) return context.fail(problem);
  if (std::string role = other_role(context, scope, name.text); !role.empty()) {
    return context.fail(problem.suggest(std::move(role)));
  }
  for (const auto& [habit, meant] : kValueHabits) {
    if (habit != name.text) continue;
    return context.fail(
        problem.suggest(fmt::format("write `{}`", meant)).replace(name.span, std::string(meant)));
  }
  return context.fail(context.with_nearest(
      problem, name, [&] { return visible_names(context, scope); },
      fmt::format("declare it with `let` or `param`; if it is text, write `\"{}\"`", name.text)));
}

ExprPtr read_value(Context& context, const syntax::Expr& expr, const Declared& declared) {
  if (!context.fixed.empty()) {
    return context.fail(error(fmt::format("{} cannot use `{}`", context.fixed, expr.text))
                            .at(expr.mark)
                            .suggest("write the value out; what follows from others is a `let`"));
  }
  const Model& model = context.model;
  if (declared.kind == NameKind::Table) return build::rows(model, declared.index, expr.span);
  if (declared.kind == NameKind::Param) return build::param(model, declared.index, expr.span);
  const bool known = !model.lets[declared.index].type.is_error() ||
                     context.need({Part::Kind::Let, declared.index}, expr.mark);
  return known ? build::let(model, declared.index, expr.span) : failure();
}

ExprPtr no_columns(Context& context, const Operand& object, const syntax::Expr& expr) {
  Diagnostic problem = error(fmt::format("`.{}` needs a row or a table, not {}", expr.text,
                                         object.type().description()))
                           .at(object.span, label_of(object.type()));
  if (object.type().is_textual()) {
    problem.suggest(
        fmt::format("if it is a row's key, write `table[{}].{}`", object.quoted(), expr.text));
  }
  if (find_builtin(expr.text) != nullptr) {
    problem.suggest(fmt::format("write `{}({})`", expr.text, object.quoted()))
        .replace(expr.span, fmt::format("{}({})", expr.text, object.span.text()));
  }
  return context.fail(problem);
}

ExprPtr read_member(Context& context, const ExprPtr& run, const syntax::Name& name, Span span) {
  const std::vector<std::string>& names = *run->type.names;
  const auto found = std::ranges::find(names, name.text);
  if (found != names.end()) return build::field(run, static_cast<int>(found - names.begin()), span);
  return context.fail(context.with_nearest(
      error(fmt::format("this run of a `sim` has nothing called `{}`", name.text)).at(name.span),
      name, [&] { return names; }, "it has " + list_names(names)));
}

ExprPtr list_item(Context& context, const syntax::Expr& expr, const Operands& operands) {
  if (operands.size() != 2) {
    return context.fail(error("an item of a list is picked by one position")
                            .at(expr.span)
                            .suggest("for a list inside a list, write `list[1][2]`"));
  }
  const Operand position = expect_plain(context, operands[1], "a position in a list");
  if (position.failed()) return failure();
  return build::item(operands[0].value, position.value, expr.span);
}

}  // namespace

int resolve_column(Context& context, int table, const syntax::Name& name) {
  const TableNames& names = context.names.tables[table];
  const int column = names.column(name.text);
  if (column >= 0 || names.incomplete) return column;
  const Table& searched = context.model.tables[table];
  std::vector<std::string> columns =
      context.searches_for_help() ? searched.column_names() : std::vector<std::string>{};
  context.fail(context.with_nearest(
      error(fmt::format("`{}` has no column called `{}`", searched.name, name.text)).at(name.span),
      name, [&] { return columns; }, columns.empty() ? "" : "it has " + list_names(columns)));
  return -1;
}

ExprPtr read_column(Context& context, ExprPtr row, int column, Span span) {
  if (column < 0) return failure();
  const int table = row->type.table;
  const Column& read = context.model[{table, column}];
  if (context.model.tables[table].origin == Origin::Unfiltered && read.formula) {
    return context.fail(
        error(fmt::format("a file's `where` cannot use the computed column `{}`", read.name))
            .at(span)
            .at(read.span, "worked out only for the rows that are kept")
            .suggest("write the condition with the columns that are read from the file"));
  }
  if (read.type.is_error() && !read.is_input()) {
    const Part part =
        read.formula ? Part{Part::Kind::Column, table, column} : Part{Part::Kind::Rows, table};
    if (!context.need(part, span)) return failure();
  }
  return build::column(context.model, std::move(row), column, span);
}

ExprPtr looked_through(Context& context, const Operand& operand) {
  ExprPtr formula = operand.value;
  std::unordered_set<int64_t> passed;
  while (true) {
    if (formula->op == Op::Named || formula->op == Op::Convert) {
      formula = formula->operands.front();
    } else if (formula->op == Op::Each && (*formula)[0].name == kGuardedItem &&
               formula->type.item().is(TypeKind::Number)) {
      formula = formula->operands[1];
    } else if (formula->op == Op::Let && passed.insert(formula->index).second) {
      const int index = static_cast<int>(formula->index);
      if (!context.need({Part::Kind::Let, index}, operand.span)) return failure();
      formula = context.model.lets[index].formula;
    } else {
      return formula;
    }
  }
}

ExprPtr check_name(Context& context, const Scope& scope, const syntax::Expr& expr) {
  if (ExprPtr local = scope.local(expr.text)) return local;
  const auto value = context.names.value_names.find(expr.text);
  const bool is_value = value != context.names.value_names.end() &&
                        !context.names.module_sources.contains(expr.span.source);
  const ExprPtr& self = scope.outermost().self;
  const int column = self ? context.names.tables[self->type.table].column(expr.text) : -1;
  if (column >= 0) {
    const Column& named = context.model[{self->type.table, column}];
    // A generated table's variables hide other values, as any `for`'s do.
    if (!is_value || named.clause >= 0) return read_column(context, self, column, expr.span);
    return context.fail(
        error(fmt::format("`{}` is both a column and a value outside the table", expr.text))
            .at(expr.mark, "which one is meant?")
            .at(named.span, "the column")
            .at(value->second.span, "the other")
            .suggest(fmt::format("write `self.{}` for the column, or rename one", expr.text)));
  }
  if (is_value) return read_value(context, expr, value->second);
  if (expr.text == "pi") return build::constant(std::numbers::pi, Type::number(), expr.span);
  if (expr.text == "inf") {
    return build::constant(std::numeric_limits<double>::infinity(),
                           Type::number({}, Flavor::AnyMeasure), expr.span);
  }
  return unknown_name(context, scope, {expr.text, expr.mark});
}

ExprPtr check_self(Context& context, const Scope& scope, const syntax::Expr& expr) {
  if (const ExprPtr& self = scope.outermost().self) return self;
  return context.fail(error("`self` has no row to stand for here")
                          .at(expr.mark)
                          .suggest("it belongs in a table's columns; elsewhere name a row with "
                                   "`for`, or pass it to the function"));
}

ExprPtr check_field(Context& context, const Scope& scope, const syntax::Expr& expr) {
  const syntax::Expr& written = expr.operands.front();
  const syntax::Name name = {expr.text, expr.mark};
  const auto& base = scope.outermost().base;
  if (base && written.kind == syntax::ExprKind::Name && written.text == "base" &&
      !scope.local(written.text)) {
    return base(name, expr.span);
  }
  const Operand object = check_maybe_runs(context, scope, written);
  if (object.failed()) return failure();
  const auto read = [&](const ExprPtr& from) {
    if (from->type.is(TypeKind::Dice)) return dice_part(context, from, name, expr.span);
    if (from->type.is_member()) return read_named_field(context, from, name, expr.span);
    if (from->type.is(TypeKind::Record)) return read_member(context, from, name, expr.span);
    return read_column(context, from, resolve_column(context, from->type.table, name), expr.span);
  };
  const Type& holder = object.is(TypeKind::List) ? object.type().item() : object.type();
  if (!holder.is(TypeKind::Row) && !holder.is(TypeKind::Record) && !holder.is(TypeKind::Dice)) {
    return no_columns(context, object, expr);
  }
  if (!object.is(TypeKind::List)) return read(object.value);
  const Clause clause = build::over(object.value, "row");
  const Operand cell = without_runs(context, {read(clause.variable), expr.span});
  return cell.failed() ? cell.value : build::each({&clause, 1}, cell.value, expr.span);
}

ExprPtr check_index(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient) {
  const Operands operands = check_operands(context, scope, expr);
  if (any_failed(operands)) return failure();
  const Operand& object = operands.front();
  if (object.is(TypeKind::Row) && operands.size() == 2) {
    return context.fail(error("a row's columns are read with a dot")
                            .at(expr.span)
                            .suggest(fmt::format("write `{}.column`", object.quoted())));
  }
  if (!object.is(TypeKind::List)) {
    return wrong_type(context, object, "`[...]`", "a list or a table").value;
  }
  if (object.type().item().is(TypeKind::Row) || object.type().item().is_member()) {
    ExprPtr rows = looked_through(context, object);
    if (rows->type.is_error()) return rows;
    if (rows->op == Op::Members)
      return find_member(context, rows, std::span(operands).subspan(1), expr.span, lenient);
    if (rows->op == Op::Rows) {
      return find_row(context, rows->table, std::span(operands).subspan(1), expr.span, lenient);
    }
  }
  const ExprPtr item = list_item(context, expr, operands);
  return lenient && !item->type.is_error() ? build::lenient(item) : item;
}

}  // namespace tare::check
