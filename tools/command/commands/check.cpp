// `tare check`: evaluates everything and prints only the checks.
#include <fmt/format.h>

#include <exception>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/baseline/baseline_file.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/check/scenario_checks.h"
#include "runtime/analysis/records/fields.h"
#include "support/text/wording.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/baseline_text.h"
#include "tools/command/output/json_line.h"
#include "tools/command/sudden_end.h"

namespace tare::cli {
namespace {

struct CheckFindings {
  std::vector<CheckResult> checks;
  std::optional<baseline::Excused> excused;
};

// The file that is read or saved, if either is asked for.
std::optional<std::string> baseline_path(const Arguments& arguments) {
  const auto saved = arguments.value("--save-baseline");
  for (const char* other : {"--baseline", "--watch"}) {
    if (!saved || !arguments.has(other)) continue;
    throw Error(error(fmt::format("`--save-baseline` cannot be used with `{}`", other))
                    .note("it accepts every failure that there is, so none would ever be new")
                    .suggest("save the baseline once, and from then on use `--baseline`"));
  }
  auto path = saved ? saved : arguments.value("--baseline");
  if (path == "-" || path == "") {
    throw Error(error("a baseline needs the name of a file").suggest("call it `known.json`, say"));
  }
  return path;
}

CheckFindings save_baseline(CheckFindings found, Evaluation& evaluation, const std::string& path,
                            Console& console) {
  const baseline::Baseline known = baseline::baseline_of(found.checks);
  const Diagnostics warnings = baseline::keyless_warnings(evaluation.model(), found.checks);
  found.excused = baseline::excuse(found.checks, known, 0);
  baseline::write_baseline(path, known, evaluation.input_files());
  console.report(warnings);
  console.note(
      fmt::format("wrote {} to {}\n", counted(std::ssize(known), "failure"), printable(path)));
  return found;
}

Record findings_record(const CheckFindings& found) {
  Record record = records::checks_record(found.checks);
  if (found.excused) {
    record.push_back({"baseline", Record{{"known", records::count(found.excused->known)},
                                         {"fixed", records::list_of(found.excused->fixed,
                                                                    baseline::record_of)}}});
  }
  return record;
}

std::string findings_report(const CheckFindings& found, std::string_view remark,
                            const Arguments& arguments, Style style) {
  const auto format = arguments.value("--format");
  if (format == "json") return json_line(findings_record(found));
  if (format == "junit") return checks_junit(found.checks, arguments.words[0], remark);
  if (format == "github") return checks_github(found.checks, remark);
  return checks_text(found.checks, style).append(remark);
}

ExitStatus run_checks(const Arguments& arguments, Console& console) {
  const registry::Request request = request_of("check", arguments);
  const size_t limit = request.size("limit");
  const std::optional<std::string> path = baseline_path(arguments);
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const bool saves = arguments.has("--save-baseline");
    baseline::Baseline known;
    if (path && !saves) known = baseline::read_baseline(*path, evaluation.options().files);
    if (!request.has("all_scenarios"))
      known = baseline::part_for(std::move(known), evaluation.model(), arguments.all("--scenario"));
    // A baseline is compared with every failure.
    const size_t listed = path ? std::numeric_limits<size_t>::max() : limit;
    CheckFindings found{request.has("all_scenarios") ? run_checks_in_scenarios(evaluation, listed)
                                                     : tare::run_checks(evaluation, listed)};
    if (saves) {
      found = save_baseline(std::move(found), evaluation, *path, console);
    } else if (path) {
      found.excused = baseline::excuse(found.checks, known, limit);
    }
    const std::string remark =
        path && found.excused ? baseline_text(*found.excused, *path, limit) : "";
    console.print(findings_report(found, remark, arguments, console.style()));
    if (arguments.value("--format") != "github") return conclude_checks(found.checks, console);
    return status_of_checks(found.checks);
  });
}

ExitStatus check(const Arguments& arguments, Console& console) {
  const auto format = arguments.value("--format");
  try {
    return run_checks(arguments, console);
  } catch (const Error& failure) {
    if (format == "junit") console.print(error_junit(arguments.words[0], failure.what()));
    if (format != "github") throw;
    console.print(diagnostics_github(failure.diagnostics()));
    console.note(without_github_commands(failure.what()));
    return ExitStatus::Error;
  } catch (const std::exception& failure) {
    const std::string_view known = lack_of_memory(failure);
    if (format == "junit")
      console.print(error_junit(arguments.words[0], known.empty() ? failure.what() : known));
    throw;
  }
}

Choices check_formats() { return {"text", "json", "junit", "github"}; }

constexpr auto kCheckOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person, a script or a build server (default: text)",
     .choices = check_formats},
    {.name = "--limit"},
    {.name = "--save-baseline",
     .value = "PATH",
     .help = "Record today's failures as known, and exit with 0"},
    {.name = "--baseline",
     .value = "PATH",
     .help = "Let only the failures that are not recorded there fail"},
});

constexpr auto kCheckExamples = std::to_array<Example>({
    {"tare check balance.tare", "See whether the rules still hold"},
    {"tare check balance.tare --set units.grunt.cost=210", "See whether a change would break one"},
    {"tare check balance.tare --format junit", "Report to a build server"},
    {"tare check balance.tare --save-baseline known.json", "Accept today's failures for now"},
});

}  // namespace

extern constexpr Command kCheckCommand = {
    .name = "check",
    .details =
        "Works out every cell and value, so a mistake anywhere is found.\n"
        "Exits with 0 if all is well, 1 if a check failed, and 2 for an error.",
    .options = kCheckOptions,
    .examples = kCheckExamples,
    .run = check,
};

}  // namespace tare::cli
