// `tare solve`: finds the value of one knob that makes a condition hold.
#include "runtime/search/solve.h"

#include <fmt/format.h>

#include "runtime/records/reports.h"
#include "runtime/search/held_fits.h"
#include "tools/cli/commands/evaluating.h"
#include "tools/cli/output/settings_text.h"

namespace tare::cli {
namespace {

std::string how_near(const search::Solution& solution) {
  std::string text =
      fmt::format("found no value of `{}` that makes this hold\n", solution.setting.dial.name);
  if (solution.left.empty()) return text;
  const bool moved = solution.setting.value != solution.setting.dial.today;
  return text + fmt::format("it comes nearest {}, where it is {} against {}\n",
                            moved ? fmt::format("with `{}`", set_argument(solution.setting))
                                  : "at today's value",
                            solution.left, solution.right);
}

ExitStatus solve(const Arguments& arguments, Console& console) {
  const auto knobs = arguments.all("--vary");
  if (knobs.size() != 1) {
    throw Error(error("`tare solve` needs exactly one knob to vary")
                    .suggest("name it with `--vary KNOB`; to move several, use `tare tune`"));
  }
  const bool json = arguments.value("--format") == "json";
  const auto work = [&](Evaluation& evaluation) {
    search::HeldFits held(evaluation);
    const search::Solution solution = search::solve(evaluation, arguments.words[1], knobs[0]);
    const auto changes = records::changes_of(solution);
    console.print(settings_report(changes, json));
    console.note(held_fits_note(std::move(held).needed_by(changes)));
    if (!solution.found) {
      console.note(how_near(solution));
      return ExitStatus::Failed;
    }
    if (changes.empty() && !json) console.note("this holds already, so nothing needs to change\n");
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work, {.turns_knobs = true});
}

constexpr auto kSolveNeeds = std::to_array<std::string_view>({"a rule file", "an equation"});

constexpr auto kSolveOptions = std::to_array<Option>({
    {.name = "--vary", .value = "KNOB", .help = "The param, or the cell TABLE.KEY.COLUMN, to move"},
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
    .summary = "Find the value of one knob that makes an equation hold",
    .usage = "FILE EQUATION --vary KNOB",
    .needs = kSolveNeeds,
    .takes_formulas = true,
    .details =
        "Gives the value nearest to today's, within the knob's `range:` and on its `step:`.\n"
        "Changes no file. If it finds none, it says how near it came and exits with 1.",
    .options = kSolveOptions,
    .common_options = kEvaluationOptions,
    .examples = kSolveExamples,
    .run = solve,
};

}  // namespace tare::cli
