// Tries each change on a new evaluation, and keeps that only if all went well.
#include "tools/command/repl/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "compiler/model/model.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/explain/explain.h"
#include "support/text/wording.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/chart_text.h"
#include "tools/command/output/explain_text.h"
#include "tools/command/output/fit_report.h"
#include "tools/command/output/results_text.h"
#include "tools/command/repl/entry.h"

namespace tare::cli {
namespace {

template <class... Kinds>
bool declares(const syntax::File& entry) {
  return std::ranges::any_of(entry.declarations, [](const syntax::Declaration& declaration) {
    return (std::holds_alternative<Kinds>(declaration.what) || ...);
  });
}

// The `let`s, params and tables.
std::set<std::string> value_names_in(const syntax::File& entry) {
  std::set<std::string> names;
  for (const syntax::Declaration& declaration : entry.declarations) {
    const auto* what = &declaration.what;
    if (const auto* let = std::get_if<syntax::Let>(what)) names.insert(let->binding.name.text);
    if (const auto* param = std::get_if<syntax::Param>(what))
      names.insert(param->binding.name.text);
    if (const auto* table = std::get_if<syntax::Table>(what)) names.insert(table->name.text);
  }
  return names;
}

// So that a missing file or a bad cell is a mistake of the entry that brought it.
void load_entered_tables(Evaluation& evaluation, const std::string& entry_name) {
  const auto is_entered = [&](const auto& part) { return part.span.source->name() == entry_name; };
  const std::vector<Table>& tables = evaluation.model().tables;
  for (int index = 0; index < std::ssize(tables); ++index) {
    const Table& table = tables[index];
    if (table.origin == Origin::Generated || table.origin == Origin::Unfiltered) continue;
    if (is_entered(table) || std::ranges::any_of(table.units, is_entered)) evaluation.load(index);
  }
}

// A list may be too long to hold, so it is only worked out when it is asked for.
std::vector<Shown> entered_values(Evaluation& evaluation, const std::string& entry_name) {
  std::vector<Shown> values;
  const Model& model = evaluation.model();
  for (const auto* definitions : {&model.params, &model.lets}) {
    for (const Definition& one : *definitions) {
      if (one.span.source->name() == entry_name && one.formula && one.type.runs == Runs::None &&
          !one.type.is(TypeKind::List))
        values.emplace_back(evaluation.evaluate(one.name));
    }
  }
  return values;
}

}  // namespace

Session::Session(std::optional<std::string> file, EvaluationOptions options,
                 const WhatIfsGiven& what_ifs, Console& console)
    : options_(std::move(options)),
      console_(console),
      now_{TypedRules(std::move(file), options_.files)} {
  start_evaluation(now_, false);
  remember(what_ifs.apply(*now_.evaluation));
}

void Session::start_evaluation(State& state, bool keeps_rows) {
  state.evaluation = std::make_unique<Evaluation>(state.rules.compile(), options_);
  if (keeps_rows && state.evaluation->model().tables.size() == model().tables.size()) {
    state.lenders = now_.lenders;
    state.lenders.push_back(now_.evaluation->shared_model());
    state.evaluation->borrow_rows(*now_.evaluation);
  }

  // Params first, since they may decide which rows there are.
  std::ranges::stable_partition(state.settings, [](const Assignment& setting) {
    return setting.name.find('.') == std::string::npos;
  });
  for (const auto& [knob, value] : state.settings) state.evaluation->set(knob, value);
}

void Session::evaluate(std::string_view formula) {
  if (const std::string_view name = trimmed_entry(formula); model().table_named(name) >= 0) {
    declare(fmt::format("show {}", name));
    return;
  }
  console_.print(result_text(now_.evaluation->evaluate(formula), console_.style()));
}

ExitStatus Session::declare(std::string_view text) {
  const std::string name = fmt::format("entry {}", ++entries_);
  State next{now_.rules, now_.settings};
  const std::shared_ptr<const syntax::File> entry = next.rules.add(name, text);
  const std::set<std::string> declared = value_names_in(*entry);
  // What was set would hide the new value.
  std::erase_if(next.settings, [&](const Assignment& setting) {
    return declared.contains(setting.name.substr(0, setting.name.find('.')));
  });
  start_evaluation(next, !declares<syntax::Table, syntax::MeasureDecl, syntax::Import>(*entry));

  Evaluation& evaluation = *next.evaluation;
  load_entered_tables(evaluation, name);
  std::vector<Shown> shown = entered_values(evaluation, name);
  if (!evaluation.model().shows.empty())
    std::ranges::move(evaluation.show(), std::back_inserter(shown));
  const std::vector<plot::Chart> charts = plot::charts(evaluation, kTerminalCharts);
  std::vector<FitResult> fits;
  if (declares<syntax::Fit>(*entry)) fits = evaluation.fits();
  std::vector<CheckResult> checks;
  if (declares<syntax::Check>(*entry)) checks = run_checks(evaluation);
  std::erase_if(checks, [&](const CheckResult& one) { return one.span.source->name() != name; });

  print_shown(shown, charts, console_);
  console_.print(fits_summary(fits, console_.style()));
  if (!checks.empty()) console_.print(checks_text(checks, console_.style()));
  const ExitStatus status = conclude_checks(checks, console_);
  std::swap(now_, next);
  return status;
}

void Session::remember(const Settings& settings) {
  std::set<std::string_view> knobs;
  std::vector<Assignment> latest;
  for (auto one = settings.rbegin(); one != settings.rend(); ++one) {
    if (knobs.insert(one->knob).second) latest.push_back({one->knob, one->value});
  }
  std::erase_if(now_.settings, [&](const Assignment& one) { return knobs.contains(one.name); });
  now_.settings.insert(now_.settings.end(), latest.rbegin(), latest.rend());
}

void Session::set(const Assignment& setting) {
  remember(now_.evaluation->change(setting.name, setting.value));
}

void Session::choose_scenario(std::string_view name) {
  remember(now_.evaluation->choose_scenario(name));
}

void Session::unset(const std::string& knob) {
  now_.evaluation->unset(knob);
  std::erase_if(now_.settings, [&](const Assignment& one) { return one.name == knob; });
}

void Session::unset_all() {
  now_.evaluation->unset_all();
  now_.settings.clear();
}

void Session::print_settings() {
  if (now_.settings.empty()) console_.print("nothing is set\n");
  for (const auto& [knob, value] : now_.settings)
    console_.print(printable(fmt::format("{} = {}", knob, value)) + '\n');
}

void Session::explain(std::string_view cell) {
  // On a copy, since explaining holds the fits still for good.
  console_.print(explanation_text(tare::explain(*now_.evaluation->copy(), cell), console_.style()));
}

ExitStatus Session::check() {
  const std::vector<CheckResult> checks = run_checks(*now_.evaluation);
  console_.print(checks_text(checks, console_.style()));
  return conclude_checks(checks, console_);
}

void Session::reload() {
  State next{now_.rules, now_.settings};
  next.rules.forget_files();
  // The latest entry's `show`s have been printed, and must not hold the file to its old names.
  next.rules.add(fmt::format("entry {}", ++entries_), "");
  start_evaluation(next, false);
  next.evaluation->load();
  std::swap(now_, next);
  console_.print("reloaded\n");
}

}  // namespace tare::cli
