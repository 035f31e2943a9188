// Checks `fit`: its params, its loss and its equations.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/formula.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"
#include "compiler/check/types.h"

namespace tare::check {
namespace {

// -1 if it is none, which has been reported.
int plain_param_named(Program& program, Context& context, const syntax::Name& name) {
  const auto found = program.names.value_names.find(name.text);
  if (found == program.names.value_names.end()) {
    if (program.names.incomplete) return -1;
    const std::vector<RowParam>& in_tables = program.model.row_params;
    const auto column = std::ranges::find_if(
        in_tables, [&](const RowParam& one) { return one.name.ends_with('.' + name.text); });
    Diagnostic problem =
        error(fmt::format("there is no param called `{}`", name.text)).at(name.span);
    context.fail(column != in_tables.end()
                     ? problem.suggest(fmt::format("name it with its table: `{}`", column->name))
                     : context.with_nearest(
                           problem, name, [&] { return program.model.param_names(); },
                           fmt::format("declare it first: `param {}`", name.text)));
    return -1;
  }
  if (found->second.kind == NameKind::Param) return found->second.index;
  context.fail(error(fmt::format("`{}` is not a `param`, so it cannot be fitted", name.text))
                   .at(name.span)
                   .at(found->second.span, "declared here"));
  return -1;
}

int row_param_named(Program& program, Context& context, const syntax::FitParam& name) {
  if (name.parts.size() > 2) {
    context.fail(
        error("a `fit` cannot name one row's param")
            .at(name.span)
            .suggest(fmt::format("write `{}.{}`; rows that no equation reads keep their value",
                                 name.parts.front().text, name.parts.back().text)));
    return -1;
  }
  const int table = resolve_table(context, name.parts.front());
  const int index = table < 0 ? -1 : resolve_column(context, table, name.parts.back());
  if (index < 0) return -1;
  const Column& column = program.model[{table, index}];
  if (!column.is_param()) {
    context.fail(error(fmt::format("`{}` is not a `param`, so it cannot be fitted", name.text))
                     .at(name.span)
                     .at(column.span, "declared here")
                     .suggest(fmt::format(
                         "for a number to find in each row, write `param {} = 0` in the table",
                         column.key ? "worth" : column.name)));
  }
  return column.param;
}

void add_param(Program& program, Context& context, const syntax::FitParam& name, Fit& fit) {
  Model& model = program.model;
  const int number = name.parts.size() > 1 ? row_param_named(program, context, name)
                                           : plain_param_named(program, context, name);
  if (number < 0) return;
  Definition& param = model.is_row_param(number) ? model.row_params[number - model.params.size()]
                                                 : model.params[number];
  if (param.type.is_error()) return;
  if (!param.type.is(TypeKind::Number) || param.type.optional || param.type.flavor == Flavor::Int) {
    context.fail(error(fmt::format("`{}` is declared as `{}`, which cannot be fitted", name.text,
                                   param.type.spelling()))
                     .at(name.span)
                     .suggest("a fit moves a param by any amount, so declare it as a `number`, a "
                              "`percent` or a measure"));
  } else if (param.fit >= 0) {
    const bool is_this_one = param.fit == std::ssize(program.model.fits);
    context.fail(error(fmt::format("`{}` is fitted twice", name.text))
                     .at(name.span)
                     .at(is_this_one ? Span{} : program.model.fits[param.fit].span, "and here")
                     .suggest(is_this_one ? "name it once"
                                          : "put the equations in one `fit`, joined by `and`"));
  } else {
    param.fit = static_cast<int>(program.model.fits.size());
    fit.params.push_back(number);
    if (model.is_row_param(number)) {
      const ColumnId id = model.row_param(number).column;
      model.tables[id.table].columns[id.column].is_fitted = true;
    }
  }
}

void add_equations(Context& context, const Scope& scope, const syntax::Expr& written, Fit& fit) {
  if (written.kind == syntax::ExprKind::And) {
    for (const syntax::Expr& part : written.operands) add_equations(context, scope, part, fit);
    return;
  }
  if (written.kind == syntax::ExprKind::Error) return;
  if (written.kind != syntax::ExprKind::Equal) {
    context.fail(error("a `fit` needs an equation")
                     .at(written.span)
                     .suggest("write `left == right`, and join several with `and`"));
    return;
  }
  Operands sides = check_operands(context, scope, written);
  for (Operand& side : sides) side = expect(context, side, TypeKind::Number, "`fit`");
  if (any_failed(sides) || unify(context, sides, "cannot compare {} and {}").is_error()) return;
  if (!fit.equations.empty() && !fit.counts_shares() &&
      fit.equations.front().left->type.measure != sides[0].type().measure) {
    context.fail(
        error("these equations are in different measures, so their errors cannot be added up")
            .at(written.span, label_of(sides[0].type()))
            .at(fit.equations.front().span, label_of(fit.equations.front().left->type))
            .suggest(
                "add `(loss: \"relative\")` after the params, which counts each error as a share"));
    return;
  }
  fit.equations.push_back({sides[0].value, sides[1].value, written.span});
}

}  // namespace

void check_fit(Program& program, const syntax::Fit& written, Span span) {
  Context context(program.session);
  Fit fit{.span = written.params.empty()
                      ? span
                      : Span{span.source, span.begin, written.params.back().span.end}};
  for (const syntax::FitParam& name : written.params) add_param(program, context, name, fit);
  Options options(program.session, written.options, "a `fit`", {"loss"});
  fit.loss =
      options.one_of("loss", {"squared", "relative", "ratio", "absolute"}).value_or("squared");
  Scope scope;
  fit.clauses = check_clauses(context, scope, written.clauses);
  add_equations(context, scope, written.equations, fit);
  program.model.fits.push_back(std::move(fit));
}

}  // namespace tare::check
