// `tare solve`: finds the value of one knob that makes a condition hold.
#include "runtime/analysis/search/solve.h"

#include <fmt/format.h>

#include "runtime/analysis/apply/write_answer.h"
#include "runtime/analysis/records/reports.h"
#include "support/text/wording.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/applied_text.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/settings_text.h"

namespace tare::cli {
namespace {

std::string how_near(const search::Solution& solution) {
  std::string text = fmt::format("found no value of `{}` that makes this hold\n",
                                 printable(solution.setting.dial.name));
  if (solution.left.empty()) return text;
  const bool moved = solution.setting.value != solution.setting.dial.today;
  return text + fmt::format("it comes nearest {}, where it is {} against {}\n",
                            moved ? fmt::format("with `{}`", set_argument(solution.setting))
                                  : "at today's value",
                            printable(solution.left), printable(solution.right));
}

std::string how_sure(const search::Solution& solution) {
  const search::Spread& spread = *solution.spread;
  const auto shown = [&](double value) {
    return setting_text(value, solution.setting.dial.format);
  };
  const std::string range =
      spread.range.low == spread.range.high
          ? shown(spread.range.low)
          : fmt::format("{} to {}", shown(spread.range.low), shown(spread.range.high));
  if (spread.margin == 0)
    return fmt::format("this rests on random trials, and {} seeds all give {}\n", spread.seeds,
                       range);
  if (!spread.margin) {
    return fmt::format(
        "this rests on random trials, and may be luck: only {} of {} seeds give an answer ({}); "
        "run more trials\n",
        spread.answers, spread.seeds, range);
  }
  return fmt::format(
      "this rests on random trials, so it is {} ± {}: {} seeds give {}; more trials narrow it\n",
      shown(solution.setting.value), shown(*spread.margin), spread.seeds, range);
}

std::string fits_note(const search::Solution& solution) {
  if (!solution.needs_fits_held) return pinned_note(solution.pinned);
  return fmt::format(
      "no value holds once it is saved, since the fit then moves and undoes it\n"
      "this one holds only if you also keep {} as printed, in place of the fit\n",
      names_text(solution.pinned));
}

ExitStatus solve(const Arguments& arguments, Console& console) {
  if (arguments.all("--vary").size() != 1) {
    throw Error(error("`tare solve` needs exactly one knob to vary")
                    .suggest("name it with `--vary KNOB`; to move several, use `tare tune`"));
  }
  const registry::Request request = request_of("solve", arguments);
  const bool json = arguments.value("--format") == "json";
  const bool writes = arguments.has("--write");
  const auto work = [&](Evaluation& evaluation) {
    const auto start = writes ? evaluation.copy() : nullptr;
    const search::Solution solution =
        search::solve(evaluation, request.text("equation"), request.text("vary"));
    const auto changes = records::changes_of(solution);
    Record answer = records::answer_record(solution);
    const Value applied = writes ? apply::write_answer(*start, solution) : Value();
    if (writes) answer.push_back({"applied", applied});
    console.print(json ? json_line(answer)
                       : set_arguments(changes) + set_arguments(solution.pinned));
    if (writes && !json) console.note(written_answer_note(applied));
    if (!json || solution.needs_fits_held) console.note(fits_note(solution));
    if (solution.spread && !json) console.note(how_sure(solution));
    if (!solution.found) {
      console.note(how_near(solution));
      return ExitStatus::Failed;
    }
    if (changes.empty() && solution.pinned.empty() && !json)
      console.note("this holds already, so nothing needs to change\n");
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work,
                         {.turns_knobs = true, .writes_files = writes});
}

constexpr auto kSolveOptions = std::to_array<Option>({
    {.name = "--format",
     .value = "FORMAT",
     .help = "As a `--set` argument, or for a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kSolveExamples = std::to_array<Example>({
    {R"(tare solve balance.tare 'units["footman"].price == 150 gold' --vary units.footman.hp)",
     "Find the health that is worth 150 gold"},
});

}  // namespace

extern constexpr Command kSolveCommand = {
    .name = "solve",
    .takes_formulas = true,
    .details =
        "Gives the value nearest to today's, within the knob's `range:` and on its `step:`.\n"
        "If it finds none, it says how near it came and exits with 1. Only `--write` changes a "
        "file.",
    .options = kSolveOptions,
    .examples = kSolveExamples,
    .run = solve,
};

}  // namespace tare::cli
