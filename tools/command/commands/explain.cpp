// `tare explain`: how one value is worked out, and what each input is worth to it.
#include "runtime/analysis/explain/explain.h"

#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/explain_text.h"
#include "tools/command/output/json_line.h"

namespace tare::cli {

extern const Command kExplainCommand;

namespace {

ExitStatus run_explain(const Arguments& arguments, Console& console) {
  const registry::Request request = request_of("explain", arguments);
  const auto work = [&](Evaluation& evaluation) {
    const Explanation explanation = explain(evaluation, request.text("cell"));
    console.print(arguments.value("--format") == "json"
                      ? json_line(records::explanation_record(explanation))
                      : explanation_text(explanation, console.style()));
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work, {.turns_knobs = true});
}

constexpr auto kExplainOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "As a tree and a table, or as JSON (default: text)",
     .choices = text_or_json},
});

constexpr auto kExplainExamples = std::to_array<Example>({
    {"tare explain balance.tare units.footman.price", "See what a point of each stat is worth"},
});

}  // namespace

constexpr Command kExplainCommand = {
    .name = "explain",
    .details =
        "CELL is TABLE.KEY.COLUMN, or the name of a `let`. Each input and param is moved by its\n"
        "`step:`, or else by 1, while fitted params are held still. No file is changed.",
    .options = kExplainOptions,
    .examples = kExplainExamples,
    .run = run_explain,
};

}  // namespace tare::cli
