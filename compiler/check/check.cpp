// Lists the checker's passes.
#include "compiler/check/check.h"

#include <algorithm>

#include "compiler/check/formula.h"
#include "compiler/check/program.h"
#include "compiler/model/build.h"
#include "grammar/parse.h"

namespace tare {
namespace {

using check::Part;
using check::Program;

template <class Items, class Pass>
void for_each_index(const Items& items, const Pass& pass) {
  for (int index = 0; index < std::ssize(items); ++index) pass(index);
}

// Everything that can be known without checking a formula that names another definition.
void check_declared(Program& program) {
  for_each_index(program.measures, [&](int at) { program.finish({Part::Kind::Measure, at}); });
  check::declare_types(program);
  for_each_index(program.tables, [&](int at) { check::declare_table(program, at); });
  for_each_index(program.tables, [&](int at) { check::add_unfiltered_table(program, at); });
  for_each_index(program.params, [&](int at) { check::check_param(program, at); });
}

// Each of these first finishes any other whose type it needs.
void check_definitions(Program& program) {
  const Model& model = program.model;
  for_each_index(model.lets, [&](int at) { program.finish({Part::Kind::Let, at}); });
  for_each_index(model.tables, [&](int at) { program.finish({Part::Kind::Rows, at}); });
  for_each_index(program.tables, [&](int table) {
    check::check_filter(program, table);
    for_each_index(model.tables[table].columns, [&](int column) {
      if (model[{table, column}].formula) program.finish({Part::Kind::Column, table, column});
    });
  });
  for_each_index(program.names.functions,
                 [&](int at) { program.finish({Part::Kind::Function, at}); });
}

void put_in_source_order(const Model& model, std::span<Diagnostic> diagnostics) {
  std::unordered_map<const Source*, size_t> order;
  for (const auto& file : model.files) order.emplace(file->source.get(), order.size());
  std::ranges::stable_sort(diagnostics, {}, [&](const Diagnostic& diagnostic) {
    if (diagnostic.labels.empty()) return std::pair(model.files.size(), uint32_t{0});
    const Span& span = diagnostic.labels.front().span;
    return std::pair(order[span.source], span.begin);
  });
}

}  // namespace

std::shared_ptr<const Model> check_program(std::shared_ptr<const Source> source,
                                           const RuleFiles& files, Diagnostics& diagnostics,
                                           const TypeObserver& observer) {
  const size_t earlier = diagnostics.size();
  Program program(diagnostics);
  program.session.observer = observer;
  check::declare_files(program, std::move(source), files);
  check_declared(program);
  check_definitions(program);
  check::check_units(program);
  for (const auto& one : program.checks) {
    check::check_check(program, *one.syntax, one.declaration->span);
  }
  for (const auto& one : program.fits)
    check::check_fit(program, *one.syntax, one.declaration->span);
  for (const auto& one : program.shows) {
    (one->plot ? check::check_plot : check::check_show)(program, *one.syntax);
  }
  for (const auto& one : program.scenarios) check::check_scenario(program, one);
  check::check_dependencies(program);
  put_in_source_order(program.model, std::span(diagnostics).subspan(earlier));
  program.model.names = std::make_shared<const Namespace>(std::move(program.names));
  return std::make_shared<const Model>(std::move(program.model));
}

Formula check_formula(const Model& model, std::shared_ptr<const Source> source,
                      Diagnostics& diagnostics,
                      const std::unordered_map<std::string, ExprPtr>& locals) {
  Diagnostics mistakes;
  const syntax::Expr written = parse_expression(*source, mistakes);
  diagnostics.insert(diagnostics.end(), mistakes.begin(), mistakes.end());
  if (has_errors(mistakes)) return {std::move(source), check::failure()};
  const Namespace no_names;
  check::Session session{model, model.names ? *model.names : no_names, diagnostics};
  check::Context context(session);
  return {std::move(source), check::check_expr(context, {.locals = locals}, written).value};
}

ExprPtr check_function_body(const Model& model, int function, std::span<const ExprPtr> inputs,
                            Diagnostics& diagnostics) {
  const auto body = [&](Diagnostics& mistakes, check::DrawSites* draw_sites) {
    check::Session session{model, *model.names, mistakes};
    check::Context context(session);
    context.draw_sites = draw_sites;
    return check::check_body(context, model.names->functions[function], inputs);
  };
  // What may draw may not run a sim, so it is tried both ways.
  Diagnostics without_draws;
  if (ExprPtr plain = body(without_draws, nullptr); !has_errors(without_draws)) return plain;
  check::DrawSites draw_sites{.trial = build::number(1), .step = build::number(0)};
  return body(diagnostics, &draw_sites);
}

}  // namespace tare
