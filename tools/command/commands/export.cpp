// `tare export`: writes a table, computed columns included, for other programs.
#include "runtime/analysis/check/checks.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/commands/table_output.h"

namespace tare::cli {
namespace {

ExitStatus export_table(const Arguments& arguments, Console& console) {
  const std::string& table = arguments.words[1];
  const std::vector<std::string> names = comma_list(arguments, "--columns");
  TableOutput output = table_output(arguments, table);
  WriteOptions& options = output.options;

  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    std::vector<ResultColumn> columns = evaluation.columns(table, names);
    OutputFile file(output.path, evaluation.input_files());
    if (options.format == TableFormat::Xlsx) options.marks = failing_rows(evaluation, table);
    const auto writer = make_table_writer(options, std::move(columns), file);
    int64_t written = 0;
    evaluation.read_rows(table, names, [&](std::span<const ResultRow> rows) {
      if (output.is_standard_output()) console.hide_progress();
      writer->write(rows);
      written += std::ssize(rows);
    });
    console.hide_progress();
    writer->finish();
    file.commit();
    output.note_written(written, console);
    return ExitStatus::Fine;
  });
}

constexpr auto kExportNeeds =
    std::to_array<std::string_view>({"a rule file", "the name of a table"});

constexpr auto kExportOptions = std::to_array<Option>({
    kOutputOption,
    {.name = "--format",
     .value = "FORMAT",
     .help = "Default: how the file's name ends, or csv for standard output",
     .choices = table_format_names},
    {.name = "--columns", .value = "A,B", .help = "Only these columns, in this order"},
    kRawOption,
});

constexpr auto kExportExamples = std::to_array<Example>({
    {"tare export balance.tare units -o prices.csv", "Write a table for a spreadsheet"},
    {"tare export balance.tare units -o prices.xlsx", "Write a workbook with failing rows marked"},
    {"tare export balance.tare units --columns id,price --format json",
     "Print two columns as JSON"},
});

}  // namespace

extern constexpr Command kExportCommand = {
    .name = "export",
    .summary = "Write a table with its computed columns",
    .usage = "FILE TABLE",
    .needs = kExportNeeds,
    .details =
        "Numbers keep every digit. A file is written whole or not at all, and never over one\n"
        "that the rules read. A workbook marks the rows that fail a check, but no check\n"
        "changes the exit status.",
    .options = kExportOptions,
    .common_options = kEvaluationOptions,
    .examples = kExportExamples,
    .run = export_table,
};

}  // namespace tare::cli
