// `tare tune`: finds the smallest change to some knobs, or the best, that passes every check.
#include "runtime/analysis/search/tune.h"

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/registry/tune_request.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/applied_text.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/settings_text.h"
#include "tools/command/output/tuning_text.h"
#include "tools/command/repl/ctrl_c.h"

namespace tare::cli {
namespace {

search::Tuning tune_until_ctrl_c(Evaluation& evaluation, const search::TuneRequest& request,
                                 std::optional<CtrlC>& ctrl_c) {
  evaluation.load();
  ctrl_c.emplace();
  try {
    search::Tuning tuning = search::tune(evaluation, request);
    ctrl_c.reset();
    return tuning;
  } catch (const Cancelled&) {
    ctrl_c.reset();
    throw Error(error("stopped by Ctrl-C, with no answer checked yet"));
  } catch (...) {
    ctrl_c.reset();
    throw;
  }
}

ExitStatus tune(const Arguments& arguments, Console& console) {
  if (!arguments.has("--vary")) {
    throw Error(error("`tare tune` needs a knob to vary")
                    .suggest("name each with `--vary`, as in `--vary 'units.*.cost'`"));
  }
  search::TuneRequest request = registry::tune_request(request_of("tune", arguments));
  // `--vary a b` names two.
  request.knobs.insert(request.knobs.end(), arguments.words.begin() + 1, arguments.words.end());
  const bool json = arguments.value("--format") == "json";
  const bool writes = arguments.has("--write");
  std::optional<CtrlC> ctrl_c;
  const auto work = [&](Evaluation& evaluation) {
    const auto start = writes ? evaluation.copy() : nullptr;
    const search::Tuning tuning = tune_until_ctrl_c(evaluation, request, ctrl_c);
    Record answer = records::answer_record(tuning);
    const Value applied = writes ? apply::write_answer(*start, tuning) : Value();
    if (writes) answer.push_back({"applied", applied});
    console.print(json ? json_line(answer)
                       : set_arguments(tuning.changes) + set_arguments(tuning.pinned));
    if (writes && !json) console.note(written_answer_note(applied));
    if (!json) console.note(pinned_note(tuning.pinned));
    if (!tuning.unsatisfied.empty()) {
      console.note(failed_tuning_note(request, tuning));
      return ExitStatus::Failed;
    }
    if (!json) console.note(tuning_note(request, tuning));
    return writes && applied.is<Missing>() ? ExitStatus::Failed : ExitStatus::Fine;
  };
  // A second Ctrl-C ends the program.
  const auto wind_up = [&ctrl_c] {
    ctrl_c.reset();
    return true;
  };
  return with_evaluation(arguments.words[0], arguments, console, work,
                         {.turns_knobs = true, .writes_files = writes, .wind_up = wind_up});
}

constexpr auto kTuneOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "As `--set` arguments, or for a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kTuneExamples = std::to_array<Example>({
    {"tare tune balance.tare --vary 'units.*.cost'", "Reprice the units that break a rule"},
    {"tare tune balance.tare --vary 'units.*.cost' --max-changes 3 --time-limit 10",
     "The same with three changes at most"},
});

}  // namespace

extern constexpr Command kTuneCommand = {
    .name = "tune",
    .usage = "FILE --vary KNOB...",
    .takes_more = true,
    .details =
        "Keeps each knob within its `range:` and on its `step:`. Only `--write` changes a file.\n"
        "If some checks still fail, it names them and exits with 1. Ctrl-C gives the best so far.",
    .options = kTuneOptions,
    .examples = kTuneExamples,
    .run = tune,
};

}  // namespace tare::cli
