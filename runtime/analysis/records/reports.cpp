// The names of these fields are public, so none is ever renamed or dropped.
#include "runtime/analysis/records/reports.h"

#include <algorithm>
#include <string>
#include <utility>

#include "runtime/analysis/explain/explain.h"
#include "runtime/analysis/records/diagnostics.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/search/solve.h"
#include "runtime/analysis/search/tune.h"

namespace tare::records {
namespace {

Record failure_record(const CheckFailure& failure) {
  Record record{{"key", failure.key}, {"message", failure.message()}};
  if (failure.nearest) record.push_back({"nearest", failure.nearest->value});
  return record;
}

Record check_record(const CheckResult& check) {
  Record record{{"name", check.name},
                {"level", level_name(check.warn)},
                {"status", status_name(check.status)},
                {"rows", count(check.rows)},
                {"failed", count(check.failed)},
                {"waived", count(check.waived)},
                {"skipped", count(check.skipped)},
                {"failures", list_of(check.failures, failure_record)}};
  if (!check.scenario.empty()) record.push_back({"scenario", check.scenario});
  if (check.known) record.push_back({"known", count(*check.known)});
  return record;
}

Record miss_record(const FitMiss& miss) {
  Record record{{"key", miss.key}, {"left", miss.left}, {"right", miss.right}};
  if (!miss.name.empty()) record.push_back({"name", miss.name});
  return record;
}

Record fit_record(const FitResult& fit) {
  Record params;
  for (const FittedParam& param : fit.params) {
    params.push_back({param.name, Record{{"value", param.value},
                                         {"error", or_missing(param.error)},
                                         {"pinned", param.pinned},
                                         {"at_bound", param.at_bound}}});
  }
  Record record{{"params", std::move(params)},
                {"loss", fit.loss},
                {"rows", count(fit.rows)},
                {"skipped", count(fit.skipped)},
                {"exact", fit.exact},
                {"r2", or_missing(fit.r2)},
                {"rmse", fit.rmse},
                {"leave_one_out_rmse", or_missing(fit.leave_one_out_rmse)},
                {"worst", list_of(fit.worst, miss_record)}};
  if (!fit.unread.empty()) record.push_back({"unread", List(fit.unread.begin(), fit.unread.end())});
  return record;
}

Record tree_record(const ExplainedPart& tree) {
  return {{"formula", tree.formula},
          {"value", tree.value, tree.format},
          {"measure", std::string(measure_name(tree.format))},
          {"parts", list_of(tree.parts, tree_record)},
          {"complete", !tree.cut_short}};
}

Record values_record(std::span<const search::Setting> settings) {
  Record fields;
  for (const search::Setting& setting : settings)
    fields.push_back(
        {setting.dial.name, setting.dial.as_value(setting.value), setting.dial.format});
  return fields;
}

Record settings_record(std::span<const search::Setting> knobs,
                       std::span<const search::Setting> pinned) {
  Record record{Field{"set", values_record(knobs)}};
  if (!pinned.empty()) record.push_back({"pinned", values_record(pinned)});
  return record;
}

}  // namespace

std::string status_name(CheckStatus status) {
  if (status == CheckStatus::Passed) return "passed";
  return status == CheckStatus::Failed ? "failed" : "empty";
}

Record checks_record(std::span<const CheckResult> checks) {
  return {Field{"checks", list_of(checks, check_record)}};
}

Record fits_record(std::span<const FitResult> fits) {
  return {Field{"fits", list_of(fits, fit_record)}};
}

Record explanation_record(const Explanation& explanation) {
  const ExplainedPart& tree = explanation.tree;
  Record marginals;
  Record errors;
  for (const Marginal& marginal : explanation.marginals) {
    marginals.push_back({marginal.knob, or_missing(marginal.change), tree.format});
    if (marginal.error) errors.push_back({marginal.knob, *marginal.error, tree.format});
  }
  Record record{{"value", tree.value, tree.format},
                {"tree", tree_record(tree)},
                {"marginals", std::move(marginals)},
                {"complete", !explanation.has_untried_inputs}};
  if (!errors.empty()) record.push_back({"errors", std::move(errors)});
  return record;
}

Record answer_record(const search::Solution& solution) {
  Record record = settings_record(changes_of(solution), solution.pinned);
  if (solution.needs_fits_held) record.push_back({"needs_fits_held", true});
  if (const auto& spread = solution.spread) {
    const Format& format = solution.setting.dial.format;
    record.push_back({"spread", Record{{"margin", or_missing(spread->margin), format},
                                       {"low", spread->range.low, format},
                                       {"high", spread->range.high, format},
                                       {"seeds", count(spread->seeds)},
                                       {"answers", count(spread->answers)}}});
  }
  return record;
}

Record answer_record(const search::Tuning& tuning) {
  Record record = settings_record(tuning.changes, tuning.pinned);
  if (const auto& objective = tuning.objective) {
    record.push_back({"value", objective->value, objective->format});
    record.push_back({"before", tuning.objective_before, objective->format});
  }
  record.push_back({"proved", tuning.is_proved});
  if (tuning.stop != search::Stop::None)
    record.push_back(
        {"stopped",
         std::string(tuning.stop == search::Stop::TimeLimit ? "time_limit" : "interrupted")});
  return record;
}

Diagnostics warnings_of(std::span<const CheckResult> checks) {
  Diagnostics warnings;
  for (const CheckResult& check : checks)
    warnings.insert(warnings.end(), check.warnings.begin(), check.warnings.end());
  return warnings;
}

std::span<const search::Setting> changes_of(const search::Solution& solution) {
  const bool changes = solution.found && solution.setting.value != solution.setting.dial.today;
  return {&solution.setting, changes ? 1U : 0U};
}

Record checks_verdict(std::span<const CheckResult> checks, Diagnostics data_notes) {
  std::ranges::move(warnings_of(checks), std::back_inserter(data_notes));
  Record record = checks_record(checks);
  record.push_back({"ok", std::ranges::none_of(checks, fails_the_run)});
  record.push_back({"warnings", diagnostics_list(data_notes)});
  return record;
}

Record solution_verdict(const search::Solution& solution) {
  Record record = answer_record(solution);
  record.push_back({"found", solution.found});
  record.push_back({"nearest", solution.setting.value, solution.setting.dial.format});
  return record;
}

Record tuning_verdict(const search::Tuning& tuning) {
  Record record = answer_record(tuning);
  record.push_back({"found", tuning.unsatisfied.empty()});
  record.push_back({"failing", list_of(tuning.unsatisfied, check_record)});
  return record;
}

}  // namespace tare::records
