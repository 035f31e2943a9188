// Works out a table's format from the options and the name of its file.
#include "tools/command/commands/table_output.h"

#include <fmt/format.h>

#include <filesystem>

#include "compiler/model/model.h"
#include "support/platform/glob.h"
#include "support/platform/terminal.h"
#include "support/text/wording.h"

namespace tare::cli {
namespace {

TableFormat output_format(const Arguments& arguments, const TableOutput& output) {
  const std::string ending = std::filesystem::path(output.path).extension().string();
  const std::string implied =
      output.is_standard_output() ? "csv" : ending.substr(ending.empty() ? 0 : 1);
  if (const auto format = table_format_named(arguments.value("--format").value_or(implied))) {
    return *format;
  }
  throw Error(
      error(fmt::format("cannot tell from the name `{}` which format to write", output.path))
          .suggest(fmt::format("end the name in {}, or choose one with `--format`",
                               list_names(table_format_names(), "or"))));
}

}  // namespace

OutputFile TableOutput::open(Evaluation& evaluation) const {
  std::error_code ignored;
  const bool is_new = !is_standard_output() && !std::filesystem::exists(path, ignored);
  for (const Table& table : evaluation.model().tables) {
    if (!is_new || table.origin != Origin::File ||
        table.path.find_first_of("*?[") == std::string::npos || !io::would_match(table.path, path))
      continue;
    throw Error(error(fmt::format("`{}` would be read as a part of `{}` next time", printable(path),
                                  table.name))
                    .suggest("write it to another folder, or give it a name that does not fit the "
                             "table's path"));
  }
  return {path, evaluation.input_files()};
}

void TableOutput::note_written(int64_t rows, Console& console) const {
  if (is_standard_output()) return;
  console.note(fmt::format("wrote {} to {}\n", counted(rows, "row"), printable(path)));
}

TableOutput table_output(const Arguments& arguments, const std::string& table_name) {
  TableOutput output{.path = arguments.value("--output").value_or("-")};
  output.options = {.format = output_format(arguments, output),
                    .table_name = table_name,
                    .raw = arguments.has("--raw")};
  if (output.options.format == TableFormat::Xlsx && output.is_standard_output() &&
      is_terminal(stdout)) {
    throw Error(
        error("a workbook cannot be shown on a terminal")
            .suggest(fmt::format("write it to a file with `-o {}.xlsx`", printable(table_name))));
  }
  return output;
}

}  // namespace tare::cli
