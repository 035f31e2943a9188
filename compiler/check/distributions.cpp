// Builds the question that the picture of a distribution asks.
#include "compiler/check/distributions.h"

#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/keys.h"
#include "compiler/check/options.h"
#include "compiler/model/plot.h"
#include "compiler/model/presentation.h"

namespace tare::check {
namespace {

// Null after a mistake.
ExprPtr weighed_runs(Context& context, const Operand& runs) {
  const Type& item = runs.type().item();
  if (!may_be_key(item) && !item.is(TypeKind::Row)) {
    Diagnostic problem =
        error("a picture of runs needs one number, text, row or truth from each run").at(runs.span);
    if (item.is(TypeKind::Record)) {
      problem.suggest(fmt::format("pick one of `{}`, as in `{}.{}`", fmt::join(*item.names, "`, `"),
                                  runs.quoted(), item.names->back()));
    }
    context.fail(problem);
    return nullptr;
  }
  if (!need_keys(context, item, runs.span)) return nullptr;
  const ExprPtr values = build::without_rows(context.model, runs.value);
  const Type pair =
      Type::record({"value", "weight"}, {values->type.item().never_missing(), Type::number()});
  return build::spreading(Op::Weighed, Type::list(pair), runs.span, {values});
}

}  // namespace

bool has_distribution(const Operand& subject) {
  return subject.is(TypeKind::Dice) || subject.type().runs != Runs::None;
}

void add_distribution(Context& context, Model& model, const Operand& subject,
                      const syntax::Show& written) {
  Options options(context.session, written.options, "a picture of dice or runs", {"title"});
  Plot plot{.kind = PlotKind::Bar, .span = subject.span, .shows_before = model.shows.size()};
  plot.x.label = subject.span.one_line();
  plot.rows.title = options.text("title").value_or("chances of " + plot.x.label);
  plot.distribution = subject.is(TypeKind::Dice) ? subject.value : weighed_runs(context, subject);
  if (plot.distribution) model.plots.push_back(std::make_shared<const Plot>(std::move(plot)));
}

}  // namespace tare::check
