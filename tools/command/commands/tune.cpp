// `tare tune`: finds the smallest change to some knobs that passes every check.
#include "runtime/analysis/search/tune.h"

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/applied_text.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/settings_text.h"

namespace tare::cli {
namespace {

ExitStatus tune(const Arguments& arguments, Console& console) {
  if (!arguments.has("--vary")) {
    throw Error(error("`tare tune` needs a knob to vary")
                    .suggest("name each with `--vary`, as in `--vary 'units.*.cost'`"));
  }
  // `--vary a b` names two.
  std::vector<std::string> knobs = request_of("tune", arguments).texts("vary");
  knobs.insert(knobs.end(), arguments.words.begin() + 1, arguments.words.end());
  const bool json = arguments.value("--format") == "json";
  const bool writes = arguments.has("--write");
  const auto work = [&](Evaluation& evaluation) {
    const auto start = writes ? evaluation.copy() : nullptr;
    const search::Tuning tuning = search::tune(evaluation, knobs);
    Record answer = records::answer_record(tuning);
    const Value applied = writes ? apply::write_answer(*start, tuning) : Value();
    if (writes) answer.push_back({"applied", applied});
    console.print(json ? json_line(answer)
                       : set_arguments(tuning.changes) + set_arguments(tuning.pinned));
    if (writes && !json) console.note(written_answer_note(applied));
    if (!json) console.note(pinned_note(tuning.pinned));
    if (!tuning.unsatisfied.empty()) {
      console.note("found no change to these knobs that passes every check; still failing:\n" +
                   checks_text(tuning.unsatisfied, Style{}));
      return ExitStatus::Failed;
    }
    if (tuning.changes.empty() && tuning.pinned.empty() && !json)
      console.note("every check passes already, so nothing needs to change\n");
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work,
                         {.turns_knobs = true, .writes_files = writes});
}

constexpr auto kTuneOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "As `--set` arguments, or for a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kTuneExamples = std::to_array<Example>({
    {"tare tune balance.tare --vary 'units.*.cost'", "Reprice the units that break a rule"},
});

}  // namespace

extern constexpr Command kTuneCommand = {
    .name = "tune",
    .usage = "FILE --vary KNOB...",
    .takes_more = true,
    .details =
        "Keeps each knob within its `range:` and on its `step:`. Only `--write` changes a file.\n"
        "If some checks still fail, it names them and exits with 1.",
    .options = kTuneOptions,
    .examples = kTuneExamples,
    .run = tune,
};

}  // namespace tare::cli
