// Declares `check`: which rules hold.
#include <array>

#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/check/scenario_checks.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/request.h"
#include "runtime/session/evaluation.h"

namespace tare::registry {
namespace {

Record run_check(Evaluation& evaluation, const Request& request) {
  const size_t limit = request.size("limit");
  const std::vector<CheckResult> checks = request.has("all_scenarios")
                                              ? run_checks_in_scenarios(evaluation, limit)
                                              : run_checks(evaluation, limit);
  return records::checks_verdict(checks, evaluation.data_notes());
}

constexpr auto kCheckOptions = std::to_array<Option>({
    {.name = "limit",
     .kind = OptionKind::Count,
     .value = "N",
     .help = "How many failures to list per check (default: 20)",
     .example = "20",
     .usual = 20},
    {.name = "all_scenarios",
     .kind = OptionKind::Flag,
     .help = "Check the stored data, and then each scenario"},
});

}  // namespace

extern constexpr Analysis kCheck = {
    .name = "check",
    .summary = "Run a rule file's checks, and print only those",
    .options = kCheckOptions,
    .run = run_check,
};

}  // namespace tare::registry
