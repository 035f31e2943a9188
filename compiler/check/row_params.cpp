// Checks a `param` in a table, which is a knob for each row.
#include <fmt/format.h>

#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"
#include "compiler/model/presentation.h"

namespace tare::check {

namespace {

// Null if the formula names none of the table's columns.
const syntax::Expr* own_column_in(const syntax::Expr& formula, const syntax::Table& table) {
  const auto is_column = [&](const syntax::Member& one) {
    return one.binding.name.text == formula.text;
  };
  const auto is_key = [&](const syntax::Clause& one) { return one.variable.text == formula.text; };
  if (formula.kind == syntax::ExprKind::Name &&
      (std::ranges::any_of(table.members, is_column) || std::ranges::any_of(table.clauses, is_key)))
    return &formula;
  for (const syntax::Expr& operand : formula.operands) {
    if (const syntax::Expr* found = own_column_in(operand, table)) return found;
  }
  return nullptr;
}

}  // namespace

void declare_row_param(Program& program, ColumnId id, const syntax::Binding& binding,
                       Column& column) {
  Model& model = program.model;
  Context context(program.session);
  context.fixed = "a `param`'s value";
  RowParam param;
  param.name = model.tables[id.table].name + '.' + column.name;
  param.span = column.span;
  param.column = id;
  param.formula = column.formula = failure();
  if (const syntax::Expr* read =
          binding.value ? own_column_in(*binding.value, *program.tables[id.table].syntax)
                        : nullptr) {
    context.fail(error(fmt::format("a `param`'s value cannot use `{}`", read->text))
                     .at(read->span)
                     .suggest("every row starts from one number; to start from a column, add the "
                              "`param` to it in "
                              "another column"));
  } else if (binding.value) {
    const Operand value = check_expr(context, {}, *binding.value);
    column.type = param_type(context, binding, value);
    if (!column.type.is_error() && (!column.type.is(TypeKind::Number) || column.type.optional)) {
      column.type =
          context
              .fail(error(fmt::format(
                              "a `param` in a table holds a number, but `{}` is declared as `{}`",
                              column.name, column.type.spelling()))
                        .at(column.span)
                        .suggest("for anything else, use an ordinary column; `--set` changes its "
                                 "cells too"))
              ->type;
    }
    read_param_options(program.session, binding.options, column.label, column.knob, column.type);
    param.formula = fit_to(
        context, value, {column.type, fmt::format("`{}`", column.name), column.knob.range, true});
  } else if (!program.tables[id.table].broken()) {
    context.fail(error(fmt::format("`{}` needs a value for its rows to start from", column.name))
                     .at(column.span)
                     .suggest("add `= 0` for an amount that is added, or `= 1` for a factor"));
  }
  param.type = column.type;
  param.knob = column.knob;
  column.param = static_cast<int>(model.params.size() + model.row_params.size());
  model.row_params.push_back(std::move(param));
}

// `max(one.value for one in given where one.key == key of self) ?? start`, which is planned as a
// group-by.
ExprPtr row_param_formula(Context& context, ColumnId id) {
  const Model& model = context.model;
  const Column& column = model[id];
  const ExprPtr& self = model.tables[id.table].self;
  const ExprPtr& start = model.param(column.param).formula;
  if (start->type.is_error() || column.type.is_error() ||
      !need_keys(context, self->type, column.span))
    return failure();
  const Type entry = Type::record({"key", "value"}, {Type::text(), column.type});
  Clause given =
      build::over(make({.op = Op::Param, .type = Type::list(entry), .index = column.param}));
  given.filter =
      build::test(Op::Equal, {build::field(given.variable, 0),
                              build::fallback(build::key_text(model, self), build::text(""))});
  const ExprPtr found = build::lenient(make(
      Op::Greatest, column.type, {}, {build::each({&given, 1}, build::field(given.variable, 1))}));
  return make(Op::Fallback, column.type, start->span, {found, start});
}

}  // namespace tare::check
