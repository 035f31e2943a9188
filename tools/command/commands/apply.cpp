// `tare apply`: writes the values that are set into the files that they came from.
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/applied_text.h"
#include "tools/command/output/json_line.h"

namespace tare::cli {
namespace {

ExitStatus apply_to_files(const Arguments& arguments, Console& console) {
  const registry::Request request = request_of("apply", arguments);
  const auto work = [&](Evaluation& evaluation) {
    if (!evaluation.has_knobs_set()) {
      throw Error(error("`tare apply` needs a value to write")
                      .suggest("give each with `--set`, as in `--set units.footman.hp=520`"));
    }
    const Record applied = registry::analysis_named("apply").run(evaluation, request);
    if (arguments.value("--format") == "json") {
      console.print(json_line(applied));
    } else {
      console.print(applied_changes_text(applied));
      console.note(applied_note(applied));
    }
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work, {.writes_files = true});
}

constexpr auto kApplyOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person or a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kApplyExamples = std::to_array<Example>({
    {"tare apply balance.tare --set units.footman.armor=3 --dry-run",
     "See where a value would be written"},
});

}  // namespace

extern constexpr Command kApplyCommand = {
    .name = "apply",
    .usage = "FILE --set KNOB=VALUE...",
    .details =
        "Changes those cells and params, and nothing else in their files. It reads the new\n"
        "files back first, and changes all of them or none. A formula is never overwritten.",
    .options = kApplyOptions,
    .examples = kApplyExamples,
    .run = apply_to_files,
};

}  // namespace tare::cli
