// `tare report`: writes the results as one page, to open in a browser or to send.
#include <fmt/format.h>

#include "support/text/wording.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/commands/page_what_ifs.h"
#include "tools/command/commands/table_output.h"
#include "tools/page/page.h"

namespace tare::cli {
namespace {

ExitStatus write_report(const Arguments& arguments, Console& console) {
  const std::string path = arguments.value("--output").value_or("-");
  const WhatIfsGiven given(arguments);
  const auto write = [&](Evaluation& evaluation) {
    const page::WhatIfs what_ifs = page_what_ifs(given, evaluation);
    OutputFile file(path, evaluation.input_files());
    const std::string html = page::report_html(evaluation, what_ifs);
    console.hide_progress();
    file.write(html);
    file.commit();
    if (path != "-") console.note(fmt::format("wrote {}\n", printable(path)));
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, write, {.sets_knobs = true});
}

constexpr auto kReportOptions = std::to_array<Option>({kOutputOption});

constexpr auto kReportExamples = std::to_array<Example>({
    {"tare report balance.tare -o balance.html", "Write a page to send to a teammate"},
    {"tare report balance.tare --set price_scale=1.1 -o dearer.html", "Show what a change does"},
});

}  // namespace

extern constexpr Command kReportCommand = {
    .name = "report",
    .summary = "Write the checks, tables and plots as one web page",
    .usage = "FILE",
    .needs = kNeedsRuleFile,
    .details =
        "The page is one file that works offline. A large table shows its failures and a\n"
        "sample. No check changes the exit status.",
    .options = kReportOptions,
    .common_options = kEvaluationOptions,
    .examples = kReportExamples,
    .run = write_report,
};

}  // namespace tare::cli
