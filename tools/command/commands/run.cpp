// `tare run`: prints what a rule file shows, then its fits and checks.
#include "runtime/analysis/check/checks.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/chart_text.h"
#include "tools/command/output/fit_report.h"
#include "tools/command/output/results_text.h"

namespace tare::cli {
namespace {

ExitStatus run(const Arguments& arguments, Console& console) {
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    // This reads every cell, so a fault is found before any result is printed.
    const std::vector<CheckResult> checks = run_checks(evaluation);
    const std::vector<Shown> shown = evaluation.show();
    const std::vector<FitResult> fits = evaluation.fits();
    const std::vector<plot::Chart> charts = plot::charts(evaluation, kTerminalCharts);
    print_shown(shown, charts, console);
    const bool showed = !shown.empty() || !charts.empty();
    if (!fits.empty() && showed) console.print("\n");
    console.print(fits_summary(fits, console.style()));
    const bool printed = showed || !fits.empty();
    if (!checks.empty() && printed) console.print("\n");
    if (!checks.empty() || !printed) console.print(checks_text(checks, console.style()));
    return conclude_checks(checks, console);
  });
}

constexpr auto kRunExamples = std::to_array<Example>({
    {"tare run balance.tare", "Print the tables and run the checks"},
    {"tare run balance.tare --set units.footman.armor=3", "Try a change without editing any file"},
});

}  // namespace

extern constexpr Command kRunCommand = {
    .name = "run",
    .summary = "Print a rule file's results, then run its checks",
    .usage = "FILE",
    .needs = kNeedsRuleFile,
    .details =
        "Prints each `show`, or without any every value and the first rows of every table,\n"
        "and draws each `plot`.\n"
        "Exits with 0 if all is well, 1 if a check failed, and 2 for an error.",
    .common_options = kEvaluationOptions,
    .examples = kRunExamples,
    .run = run,
};

}  // namespace tare::cli
