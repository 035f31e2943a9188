// `tare suggest`: prints the formulas that were found, and may write one out.
#include <fmt/format.h>

#include "support/text/wording.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/suggestion_text.h"

namespace tare::cli {
namespace {

ExitStatus print_suggestion(const Arguments& arguments, Console& console) {
  const registry::Request request = request_of("suggest", arguments);
  const std::string path = request.text("output");
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const Record found = registry::analysis_named("suggest").run(evaluation, request);
    if (path == "-") return ExitStatus::Fine;
    console.print(arguments.value("--format") == "json" ? json_line(found)
                                                        : suggestion_text(found, console.style()));
    if (!path.empty())
      console.note(fmt::format("wrote {0}; try `tare run {0}`\n", printable(path)));
    return ExitStatus::Fine;
  });
}

constexpr auto kSuggestOptions = std::to_array<Option>({
    {.name = "--using"},
    {.name = "--output", .brief = "-o"},
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person or a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kSuggestExamples = std::to_array<Example>({
    {"tare suggest balance.tare units.cost", "See which formulas account for the costs"},
    {"tare suggest balance.tare units.cost --using hp,dps -o found.tare",
     "Price from two columns, and keep the formula"},
});

}  // namespace

extern constexpr Command kSuggestCommand = {
    .name = "suggest",
    .details =
        "Lists formulas from the simplest to the best, each with its error on rows that the\n"
        "search did not see, and marks the simplest that is as good within noise. Rows whose\n"
        "cell is blank are priced, not fitted.",
    .options = kSuggestOptions,
    .examples = kSuggestExamples,
    .run = print_suggestion,
};

}  // namespace tare::cli
