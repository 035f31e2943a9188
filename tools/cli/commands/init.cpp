// `tare init`: writes a first rule file for a data file.
#include <fmt/format.h>

#include <filesystem>

#include "grammar/wording.h"
#include "runtime/init/starter.h"
#include "runtime/io/output_file.h"
#include "tools/cli/options/command.h"

namespace tare::cli {
namespace {

void refuse_existing(const std::string& path) {
  std::error_code problem;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, problem))) return;
  throw Error(error(fmt::format("`{}` already exists", printable(path)))
                  .suggest("`tare init` never replaces a file; give `-o` another name"));
}

ExitStatus write_starter(const Arguments& arguments, Console& console) {
  const std::string path = arguments.value("--output").value_or("-");
  init::Request request{.data_path = arguments.words[0], .table_name = arguments.value("--name")};
  request.options.sheet = arguments.value("--sheet");
  request.options.path = arguments.value("--path");
  if (request.data_path == "-") {
    throw Error(error("`tare init` cannot read standard input")
                    .suggest("save the data in a file, so that the rules can name it"));
  }
  if (path != "-") {
    refuse_existing(path);
    request.rule_path = path;
  }
  OutputFile file(path, {});
  const init::Starter starter = init::make_starter(request);
  file.write(starter.text);
  file.commit();
  for (const std::string& note : starter.notes) console.note(fmt::format("note: {}\n", note));
  if (request.rule_path)
    console.note(fmt::format("wrote {0}; try `tare run {0}`\n", printable(path)));
  return ExitStatus::Fine;
}

constexpr auto kNeeds = std::to_array<std::string_view>({"a data file"});

constexpr auto kOptions = std::to_array<Option>({
    {.name = "--output",
     .brief = "-o",
     .value = "PATH",
     .help = "The rule file to write (default: `-`, standard output)"},
    {.name = "--name", .value = "NAME", .help = "The table's name (default: the file's)"},
    {.name = "--sheet", .value = "SHEET", .help = "The sheet of a workbook to read"},
    {.name = "--path", .value = "PATH", .help = "Where the records are in a JSON file"},
});

constexpr auto kExamples = std::to_array<Example>({
    {"tare init units.csv -o units.tare", "Start a rule file from a table"},
    {"tare init units.csv --name army", "Print the rules, with another name for the table"},
});

}  // namespace

extern constexpr Command kInitCommand = {
    .name = "init",
    .summary = "Write a first rule file for a data file",
    .usage = "DATA",
    .needs = kNeeds,
    .details =
        "Works out the header, the columns' types and the key, and adds a first warning.\n"
        "A file that exists is never replaced.",
    .options = kOptions,
    .examples = kExamples,
    .run = write_starter,
};

}  // namespace tare::cli
