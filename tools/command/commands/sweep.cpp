// `tare sweep`: a table of results over every combination of some knobs' values.
#include "runtime/analysis/sweep/sweep.h"

#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/commands/table_output.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

bool wants_text(const Arguments& arguments) {
  const bool to_file = arguments.value("--output").value_or("-") != "-";
  return arguments.has("--format") ? arguments.value("--format") == "text" : !to_file;
}

void write_sweep(Evaluation& evaluation, const SweepRequest& request, const Arguments& arguments,
                 Console& console) {
  const bool as_text = wants_text(arguments);
  const TableOutput output = as_text ? TableOutput{arguments.value("--output").value_or("-")}
                                     : table_output(arguments, "sweep");
  // Opened first, so that a bad path does not waste a long sweep.
  OutputFile file = output.open(evaluation);
  const ResultTable table = sweep(evaluation, request).table;
  console.hide_progress();
  if (as_text) {
    file.write(table_text(table, output.is_standard_output() ? console.style() : Style{}));
  } else {
    const auto writer = make_table_writer(output.options, table.columns, file);
    writer->write(table.rows);
    writer->finish();
  }
  file.commit();
  output.note_written(table.total_rows, console);
}

ExitStatus run_sweep(const Arguments& arguments, Console& console) {
  if (!arguments.has("--vary") && !arguments.has("--all-scenarios")) {
    throw Error(error("`tare sweep` needs a knob to vary")
                    .suggest("name a param or a cell, as in `--vary growth=1,2,4`"));
  }
  const registry::Request request = request_of("sweep", arguments);
  const std::vector<std::string> vary = request.texts("vary");
  const std::vector<std::string> show = request.texts("show");
  const auto work = [&](Evaluation& evaluation) {
    write_sweep(evaluation,
                {.vary = vary, .show = show, .all_scenarios = request.has("all_scenarios")},
                arguments, console);
    return ExitStatus::Fine;
  };
  return with_evaluation(arguments.words[0], arguments, console, work, {.turns_knobs = true});
}

Choices sweep_formats() {
  Choices names = table_format_names();
  names.insert(names.begin(), "text");
  return names;
}

constexpr auto kSweepOptions = std::to_array<Option>({
    kOutputOption,
    {.name = "--format",
     .value = "FORMAT",
     .help = "Default: how the file's name ends, or text for standard output",
     .choices = sweep_formats},
    kRawOption,
});

constexpr auto kSweepExamples = std::to_array<Example>({
    {"tare sweep balance.tare --vary dps_value --show 'mean(units.price)'",
     "Try half, today's and double"},
    {"tare sweep balance.tare --vary units.grunt.cost=150..250:10",
     "See which costs pass the checks"},
    {"tare sweep balance.tare --vary dps_value=4..6 --vary ehp_value -o sweep.csv",
     "Write every combination for a spreadsheet"},
});

}  // namespace

extern constexpr Command kSweepCommand = {
    .name = "sweep",
    .usage = "FILE --vary KNOB=VALUES",
    .details =
        "Give `--vary` and `--show` once for each knob and formula. The last knob changes\n"
        "fastest, and one without values takes half, today's and double. Each row ends with\n"
        "the number of checks that fail, which does not change the exit status.",
    .options = kSweepOptions,
    .examples = kSweepExamples,
    .run = run_sweep,
};

}  // namespace tare::cli
