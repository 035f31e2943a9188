// Runs the checks on the stored data and in every scenario.
#pragma once

#include <functional>
#include <vector>

#include "runtime/analysis/check/check_result.h"

namespace tare {

class Evaluation;

// Calls `visit` with a copy of the evaluation over each scenario. An `Error` names the scenario.
void each_scenario(Evaluation& evaluation,
                   const std::function<void(const std::string& name, Evaluation&)>& visit);

// As `run_checks`, and then again for each scenario, whose name is put before each check's.
std::vector<CheckResult> run_checks_in_scenarios(Evaluation& evaluation, size_t limit);

}  // namespace tare
