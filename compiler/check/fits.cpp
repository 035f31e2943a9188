// Checks `fit`: its params, its loss and its equations.
#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/formula.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"

namespace tare::check {
namespace {

void add_param(Program& program, Context& context, const syntax::Name& name, Fit& fit) {
  const auto found = program.names.value_names.find(name.text);
  if (found == program.names.value_names.end()) {
    if (program.names.incomplete) return;
    context.fail(context.with_nearest(
        error(fmt::format("there is no param called `{}`", name.text)).at(name.span), name,
        [&] { return program.model.param_names(); },
        fmt::format("declare it first: `param {}`", name.text)));
    return;
  }
  if (found->second.kind != NameKind::Param) {
    context.fail(error(fmt::format("`{}` is not a `param`, so it cannot be fitted", name.text))
                     .at(name.span)
                     .at(found->second.span, "declared here"));
    return;
  }
  Definition& param = program.model.params[found->second.index];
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
    fit.params.push_back(found->second.index);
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
  if (!fit.equations.empty() && fit.loss != "relative" &&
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
  for (const syntax::Name& name : written.params) add_param(program, context, name, fit);
  Options options(program.session, written.options, "a `fit`", {"loss"});
  fit.loss = options.one_of("loss", {"squared", "relative", "absolute"}).value_or("squared");
  Scope scope;
  fit.clauses = check_clauses(context, scope, written.clauses);
  add_equations(context, scope, written.equations, fit);
  program.model.fits.push_back(std::move(fit));
}

}  // namespace tare::check
