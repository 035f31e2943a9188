// `tare check`: evaluates everything and prints only the checks.
#include "grammar/limits.h"
#include "tools/cli/commands/evaluating.h"
#include "tools/cli/output/json_line.h"

namespace tare::cli {
namespace {

constexpr uint64_t kUsualLimit = 20;

std::string report(CheckResults checks, const Arguments& arguments, Style style) {
  const auto format = arguments.value("--format");
  if (format == "json") return json_line(records::checks_record(checks));
  if (format == "junit") return checks_junit(checks, arguments.words[0]);
  return checks_text(checks, style);
}

ExitStatus check(const Arguments& arguments, Console& console) {
  const uint64_t limit = arguments.number("--limit", 0, limits::kRows).value_or(kUsualLimit);
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const std::vector<CheckResult> checks = evaluation.check(limit);
    console.print(report(checks, arguments, console.style()));
    return conclude_checks(checks, console);
  });
}

Choices check_formats() { return {"text", "json", "junit"}; }

constexpr auto kCheckOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person, a script or a build server (default: text)",
     .choices = check_formats},
    {.name = "--limit", .value = "N", .help = "How many failures to list per check (default: 20)"},
});

constexpr auto kCheckExamples = std::to_array<Example>({
    {"tare check balance.tare", "See whether the rules still hold"},
    {"tare check balance.tare --set units.grunt.cost=210", "See whether a change would break one"},
    {"tare check balance.tare --format junit", "Report to a build server"},
});

}  // namespace

extern constexpr Command kCheckCommand = {
    .name = "check",
    .summary = "Run a rule file's checks, and print only those",
    .usage = "FILE",
    .needs = kNeedsRuleFile,
    .details =
        "Works out every cell and value, so a mistake anywhere is found.\n"
        "Exits with 0 if all is well, 1 if a check failed, and 2 for an error.",
    .options = kCheckOptions,
    .common_options = kEvaluationOptions,
    .examples = kCheckExamples,
    .run = check,
};

}  // namespace tare::cli
