// `tare export`: writes a table, computed columns included, for other programs.
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "grammar/wording.h"
#include "runtime/io/write_table.h"
#include "tools/cli/commands/evaluating.h"

namespace tare::cli {
namespace {

constexpr std::string_view kStandardOutput = "-";

TableFormat output_format(const Arguments& arguments, const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension().string();
  const std::string implied =
      path == kStandardOutput ? "csv" : ending.substr(ending.empty() ? 0 : 1);
  if (const auto format = table_format_named(arguments.value("--format").value_or(implied))) {
    return *format;
  }
  throw Error(error(fmt::format("cannot tell from the name `{}` which format to write", path))
                  .suggest(fmt::format("end the name in {}, or choose one with `--format`",
                                       list_names(table_format_names(), "or"))));
}

ExitStatus export_table(const Arguments& arguments, Console& console) {
  const std::string& table = arguments.words[1];
  const std::string path = arguments.value("--output").value_or(std::string(kStandardOutput));
  const std::vector<std::string> names = comma_list(arguments, "--columns");
  WriteOptions options{
      .format = output_format(arguments, path), .table_name = table, .raw = arguments.has("--raw")};
  const bool is_workbook = options.format == TableFormat::Xlsx;
  if (is_workbook && path == kStandardOutput && isatty(STDOUT_FILENO) != 0) {
    throw Error(
        error("a workbook cannot be shown on a terminal")
            .suggest(fmt::format("write it to a file with `-o {}.xlsx`", printable(table))));
  }

  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    std::vector<ResultColumn> columns = evaluation.columns(table, names);
    OutputFile file(path, evaluation.input_files());
    if (is_workbook) options.marks = evaluation.failing_rows(table);
    const auto writer = make_table_writer(options, std::move(columns), file);
    int64_t written = 0;
    evaluation.read_rows(table, names, [&](std::span<const ResultRow> rows) {
      if (path == kStandardOutput) console.hide_progress();
      writer->write(rows);
      written += std::ssize(rows);
    });
    console.hide_progress();
    writer->finish();
    file.commit();
    if (path != kStandardOutput) {
      console.note(fmt::format("wrote {} to {}\n", counted(written, "row"), printable(path)));
    }
    return ExitStatus::Fine;
  });
}

constexpr auto kNeeds = std::to_array<std::string_view>({"a rule file", "the name of a table"});

constexpr auto kOptions = std::to_array<Option>({
    {.name = "--output",
     .brief = "-o",
     .value = "PATH",
     .help = "The file to write (default: `-`, standard output)"},
    {.name = "--format",
     .value = "FORMAT",
     .help = "Default: how the file's name ends, or csv for standard output",
     .choices = table_format_names},
    {.name = "--columns", .value = "A,B", .help = "Only these columns, in this order"},
    {.name = "--raw", .help = "Put no `'` before text that a spreadsheet would take for a formula"},
});

constexpr auto kExamples = std::to_array<Example>({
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
    .needs = kNeeds,
    .details =
        "Numbers keep every digit. A file is written whole or not at all, and never over one\n"
        "that the rules read. A workbook marks the rows that fail a check, but no check\n"
        "changes the exit status.",
    .options = kOptions,
    .common_options = kEvaluationOptions,
    .examples = kExamples,
    .run = export_table,
};

}  // namespace tare::cli
