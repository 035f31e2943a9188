// `tare fit`: prints what each fit found, and how far to trust it.
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/fit_report.h"
#include "tools/command/output/json_line.h"

namespace tare::cli {
namespace {

ExitStatus print_fits(const Arguments& arguments, Console& console) {
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const std::vector<FitResult> fits = evaluation.fits();
    console.print(arguments.value("--format") == "json" ? json_line(records::fits_record(fits))
                                                        : fits_text(fits, console.style()));
    return ExitStatus::Fine;
  });
}

constexpr auto kFitOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person or a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kFitExamples = std::to_array<Example>({
    {"tare fit balance.tare", "See the fitted params and the rows that they price worst"},
    {"tare fit balance.tare --set dps_value=5", "Hold one param still and fit the others"},
});

}  // namespace

extern constexpr Command kFitCommand = {
    .name = "fit",
    .details =
        "Gives each param with its standard error, the typical error of a row, the error to\n"
        "expect on a new row, and the rows that are furthest off. Runs no checks.",
    .options = kFitOptions,
    .examples = kFitExamples,
    .run = print_fits,
};

}  // namespace tare::cli
