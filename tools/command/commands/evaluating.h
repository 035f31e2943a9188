// What the commands that evaluate a rule file share: the common options, and acting on them.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/session/evaluation.h"
#include "tools/command/options/command.h"
#include "tools/command/output/check_report.h"

namespace tare::cli {

Choices engine_names();
Choices dump_names();
Choices text_or_json();

inline constexpr Option kRootOption = {
    .name = "--root", .value = "DIR", .help = "Let the rules read only files inside this folder"};
inline constexpr Option kMaxMemoryOption = {
    .name = "--max-memory",
    .value = "SIZE",
    .help = "Stop on using more than this, such as 500MB or 2GB"};

inline constexpr auto kEvaluationOptions = std::to_array<Option>({
    {.name = "--set",
     .value = "KNOB=VALUE",
     .help = "Try a value for a param or TABLE.KEY.COLUMN; also +=, -=, *= and the key *"},
    {.name = "--scenario",
     .value = "NAME",
     .help = "Make the changes of this `scenario`, before any `--set`"},
    {.name = "--data",
     .value = "TABLE=PATH",
     .help = "Read a table from another file; `-` is standard input"},
    {.name = "--engine",
     .value = "ENGINE",
     .help = "How formulas are run; the results are the same (default: auto)",
     .choices = engine_names},
    {.name = "--threads", .value = "N", .help = "How many cores to use (default: all)"},
    {.name = "--seed", .value = "N", .help = "Where random draws start (default: 0)"},
    kRootOption,
    kMaxMemoryOption,
    {.name = "--watch",
     .help = "Run again on every save of a rule or data file, and say what changed"},
    {.name = "--timings", .help = "Say how long each stage took, and which engine ran it"},
    {.name = "--dump",
     .value = "FORM",
     .help = "Print the rules as the compiler sees them",
     .choices = dump_names},
});

// For a command that stays open. The rest watch or describe a single run.
inline constexpr std::span<const Option> kSessionOptions(
    kEvaluationOptions.begin(), std::ranges::find(kEvaluationOptions, "--watch", &Option::name));

inline constexpr auto kNeedsRuleFile = std::to_array<std::string_view>({"a rule file"});

// Throws `Error` if its name says that it holds data.
void refuse_data_file(const std::string& file);

// What `--root` allows: its folder, `rule_files` and the files that other options name.
FileAccess allowed_files(const Arguments& arguments, std::vector<std::string> rule_files);
// What the common options ask for, except `--set` and `--root`.
EvaluationOptions evaluation_options(const Arguments& arguments, Console& console);
// Every `--scenario` and `--set`, in order.
struct WhatIfsGiven {
  explicit WhatIfsGiven(const Arguments& arguments);

  // Returns the ordinary settings that they come to, in order.
  Settings apply(Evaluation& evaluation) const;

  std::vector<std::string> scenarios;
  std::vector<Assignment> settings;
};

struct EvaluationUse {
  std::optional<std::string> other_file;  // which `--root` also allows
  bool turns_knobs = false;               // the work does not leave them as they were
  bool sets_knobs = false;                // the work applies `WhatIfsGiven` itself
  bool writes_files = false;
  std::function<bool()> wind_up;  // as in `EvaluationOptions`
};

// Loads `file`, or an empty model without one, applies the common options, and calls `work`.
// With `--watch` it does so again on every save, and never returns.
ExitStatus with_evaluation(const std::optional<std::string>& file, const Arguments& arguments,
                           Console& console, const std::function<ExitStatus(Evaluation&)>& work,
                           const EvaluationUse& use = {});

ExitStatus status_of_checks(CheckResults checks);
// Reports the checks' warnings, and gives the exit status that they call for.
ExitStatus conclude_checks(CheckResults checks, Console& console);

}  // namespace tare::cli
