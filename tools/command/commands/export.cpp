// `tare export`: writes a table or all of them, computed columns included, for other programs.
#include <fmt/format.h>

#include "compiler/model/model.h"
#include "runtime/analysis/check/checks.h"
#include "support/text/wording.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/commands/table_output.h"

namespace tare::cli {
namespace {

// Gives how many there were.
int64_t export_rows(Evaluation& evaluation, const TableOutput& output,
                    std::span<const std::string> columns, TableWriter& writer, Console& console) {
  int64_t written = 0;
  evaluation.read_rows(output.options.table_name, columns, [&](std::span<const ResultRow> rows) {
    if (output.is_standard_output()) console.hide_progress();
    writer.write(rows);
    written += std::ssize(rows);
  });
  console.hide_progress();
  writer.finish();
  return written;
}

ExitStatus export_table(const Arguments& arguments, Console& console) {
  const std::string& table = arguments.words[1];
  const std::vector<std::string> names = comma_list(arguments, "--columns");
  TableOutput output = table_output(arguments, table);
  WriteOptions& options = output.options;
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    std::vector<ResultColumn> columns = evaluation.columns(table, names);
    OutputFile file = output.open(evaluation);
    if (options.format == TableFormat::Xlsx) options.marks = failing_rows(evaluation, table);
    const auto writer = make_table_writer(options, std::move(columns), file);
    const int64_t written = export_rows(evaluation, output, names, *writer, console);
    file.commit();
    output.note_written(written, console);
    return ExitStatus::Fine;
  });
}

ExitStatus export_all(const Arguments& arguments, Console& console) {
  if (arguments.words.size() > 1 || arguments.has("--columns")) {
    throw Error(
        error(fmt::format("`--all` cannot go with {}",
                          arguments.has("--columns") ? "`--columns`" : "the name of a table"))
            .suggest("it writes every column of every table; leave one of the two out"));
  }
  TableOutput output = table_output(arguments, "rules");
  WriteOptions& options = output.options;
  if (output.is_standard_output() && !arguments.has("--format")) options.format = TableFormat::Json;
  if (options.format != TableFormat::Json && options.format != TableFormat::Xlsx) {
    throw Error(
        error("only JSON and workbooks can hold many tables")
            .suggest("end the file's name in `.json` or `.xlsx`, or export one table at a time"));
  }
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    Record params;
    for (const std::string& name : evaluation.model().param_names()) {
      NamedValue param = evaluation.evaluate(name);
      params.push_back({name, std::move(param.value), std::move(param.format)});
    }
    const std::vector<std::string> tables = evaluation.model().table_names();
    evaluation.load();
    OutputFile file = output.open(evaluation);
    const auto book = make_book_writer(options.format, params, file);
    for (const std::string& table : tables) {
      options.table_name = table;
      if (options.format == TableFormat::Xlsx) options.marks = failing_rows(evaluation, table);
      export_rows(evaluation, output, {}, *book->add_table(options, evaluation.columns(table)),
                  console);
    }
    book->finish();
    file.commit();
    if (!output.is_standard_output()) {
      console.note(fmt::format("wrote {} and {} to {}\n", counted(std::ssize(tables), "table"),
                               counted(std::ssize(params), "param"), printable(output.path)));
    }
    return ExitStatus::Fine;
  });
}

ExitStatus export_tables(const Arguments& arguments, Console& console) {
  return arguments.has("--all") ? export_all(arguments, console) : export_table(arguments, console);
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
    {.name = "--all",
     .help = "In place of TABLE: every table and param, as one JSON file or workbook",
     .stands_for_word = true},
});

constexpr auto kExportExamples = std::to_array<Example>({
    {"tare export balance.tare units -o prices.csv", "Write a table for a spreadsheet"},
    {"tare export balance.tare units -o prices.xlsx", "Write a workbook with failing rows marked"},
    {"tare export balance.tare units --columns id,price --format json",
     "Print two columns as JSON"},
    {"tare export balance.tare --all -o balance.json", "Write every table and param"},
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
    .run = export_tables,
};

}  // namespace tare::cli
