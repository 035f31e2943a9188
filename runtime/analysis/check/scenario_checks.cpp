// Puts each scenario under the knobs that are set, in turn.
#include "runtime/analysis/check/scenario_checks.h"

#include <fmt/format.h>

#include "compiler/model/model.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/session/evaluation.h"

namespace tare {

void each_scenario(Evaluation& evaluation,
                   const std::function<void(const std::string& name, Evaluation&)>& visit) {
  for (const Scenario& scenario : evaluation.model().scenarios) {
    try {
      visit(scenario.name, *evaluation.over_scenario(scenario.name));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& failure) {
      Diagnostics problems = failure.diagnostics();
      problems.front().note(fmt::format("this came up in the scenario `{}`", scenario.name));
      throw Error(std::move(problems));
    }
  }
}

std::vector<CheckResult> run_checks_in_scenarios(Evaluation& evaluation, size_t limit) {
  std::vector<CheckResult> checks = run_checks(evaluation, limit);
  each_scenario(evaluation, [&](const std::string& name, Evaluation& changed) {
    for (CheckResult& check : run_checks(changed, limit)) {
      check.scenario = name;
      check.name = fmt::format("{}: {}", name, check.name);
      // An `except` need not excuse something in every scenario.
      check.warnings.clear();
      checks.push_back(std::move(check));
    }
  });
  return checks;
}

}  // namespace tare
