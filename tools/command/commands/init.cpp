// `tare init`: writes a first rule file for a data file.
#include <fmt/format.h>

#include <filesystem>

#include "runtime/analysis/init/starter.h"
#include "support/platform/output_file.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "tools/command/commands/example_files.h"
#include "tools/command/options/command.h"

namespace tare::cli {
namespace {

void refuse_existing(const std::string& path) {
  std::error_code problem;
  if (!std::filesystem::exists(std::filesystem::symlink_status(path, problem))) return;
  throw Error(error(fmt::format("`{}` already exists", printable(path)))
                  .suggest("`tare init` never replaces a file; give `-o` another name"));
}

ExitStatus copy_example(const std::string& name, const std::filesystem::path& folder,
                        Console& console) {
  std::vector<std::string> names;
  std::vector<std::pair<std::string, std::string_view>> copies;
  for (const EmbeddedFile& file : example_files()) {
    const size_t slash = file.path.find('/');
    const std::string_view example = file.path.substr(0, slash);
    if (names.empty() || names.back() != example) names.emplace_back(example);
    if (example == name)
      copies.emplace_back(path_text(folder / file.path.substr(slash + 1)), file.text);
  }
  if (copies.empty()) {
    throw Error(error(fmt::format("there is no example called `{}`", name))
                    .suggest(name_help(name, names, "the examples")));
  }
  if (folder == "-")
    throw Error(error("an example is several files, so it cannot be printed")
                    .suggest("give `-o` the name of a folder"));
  for (const auto& [path, text] : copies) refuse_existing(path);
  for (const auto& [path, text] : copies) {
    std::error_code problem;
    std::filesystem::create_directories(std::filesystem::path(path).parent_path(), problem);
    if (problem)
      throw Error(error(
          fmt::format("cannot make the folder `{}`: {}", path_text(folder), problem.message())));
    OutputFile file(path, {});
    file.write(text);
    file.commit();
  }
  console.note(fmt::format("wrote {}; try `tare run {}`\n", counted(std::ssize(copies), "file"),
                           printable(path_text(folder / "balance.tare"))));
  return ExitStatus::Fine;
}

std::string formula_report_text(const init::FormulaReport& report) {
  std::string text;
  for (const init::FormulaReport::Left& left : report.left) {
    const std::string cells = counted(static_cast<int64_t>(left.cells), "cell");
    const std::string what =
        left.name.empty() ? cells
                          : fmt::format("`{}` ({}{})", left.name,
                                        left.cells == 1 ? "" : cells + ", such as ", left.cell);
    text += fmt::format("left {}: {}\n", what, printable(left.reason));
  }
  return text + report.summary() + '\n';
}

ExitStatus write_starter(const Arguments& arguments, Console& console) {
  const std::optional<std::string> example = arguments.value("--example");
  if (arguments.words.size() != (example ? 0 : 1)) {
    throw Error(error(arguments.words.empty()
                          ? "`tare init` needs a data file"
                          : "`tare init` takes one data file, or else `--example`")
                    .suggest("write `tare init units.csv`, or `tare init --example warcraft`; put "
                             "quotes around a pattern such as `\"units/*.json\"`"));
  }
  if (example) {
    for (const std::string_view option : {"--name", "--sheet", "--path", "--encoding"}) {
      if (!arguments.has(option)) continue;
      throw Error(error(fmt::format("`{}` is for a data file, not for `--example`", option))
                      .suggest("take it out"));
    }
    return copy_example(*example, arguments.value("--output").value_or(*example), console);
  }
  const std::string path = arguments.value("--output").value_or("-");
  init::Request request{.data_path = arguments.words[0], .table_name = arguments.value("--name")};
  request.options.sheet = arguments.value("--sheet");
  request.options.path = arguments.value("--path");
  request.options.encoding = arguments.value("--encoding");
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
  if (starter.formulas.total > 0) console.note(formula_report_text(starter.formulas));
  return ExitStatus::Fine;
}

constexpr auto kInitOptions = std::to_array<Option>({
    {.name = "--output",
     .brief = "-o",
     .value = "PATH",
     .help = "The rule file to write (default: `-`, standard output)"},
    {.name = "--example",
     .value = "NAME",
     .help = "Copy out a worked example instead, into the folder `-o` or NAME"},
    {.name = "--name", .value = "NAME", .help = "The table's name (default: the file's)"},
    {.name = "--sheet", .value = "SHEET", .help = "The only sheet of a workbook to read"},
    {.name = "--path", .value = "PATH", .help = "Where the records are in JSON, YAML, TOML or XML"},
    {.name = "--encoding",
     .value = "NAME",
     .help = "How the file stores its letters, if not as UTF-8"},
});

constexpr auto kInitExamples = std::to_array<Example>({
    {"tare init units.csv -o units.tare", "Start a rule file from a table"},
    {"tare init units.csv --name army", "Print the rules, with another name for the table"},
});

}  // namespace

extern constexpr Command kInitCommand = {
    .name = "init",
    .summary = "Write a first rule file for a data file",
    .usage = "[DATA]",
    .takes_more = true,
    .details =
        "Works out the header, the columns' types and the key, and adds a first warning.\n"
        "Of a workbook it takes every table, constant and formula.\n"
        "A file that exists is never replaced.",
    .options = kInitOptions,
    .examples = kInitExamples,
    .run = write_starter,
};

}  // namespace tare::cli
