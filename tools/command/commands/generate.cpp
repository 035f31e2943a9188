// `tare generate`: writes the rules as source code for a game.
#include <fmt/format.h>

#include <array>

#include "runtime/analysis/registry/registry.h"
#include "support/text/wording.h"
#include "tools/command/commands/analysis_command.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/record_field.h"

namespace tare::cli {
namespace {

void print_generated(const Record& result, Console& console) {
  const auto field = [&](std::string_view name) -> const Value& {
    return field_named(result, name).value;
  };
  if (field("code").is<std::string>()) console.print(field("code").as<std::string>());
  for (const Value& file : field("files").as<List>()) {
    const std::string path = printable(file.as<Record>()[0].value.as<std::string>());
    const auto& state = file.as<Record>()[1].value.as<std::string>();
    console.note(state == "written" ? fmt::format("wrote {}\n", path)
                                    : fmt::format("{} is {}\n", path, state));
  }
  if (registry::says_no(result))
    console.note("to bring it up to date, run the same command without `--check`\n");
}

ExitStatus generate_code(const Arguments& arguments, Console& console) {
  const registry::Request request = request_of("generate", arguments);
  return with_evaluation(arguments.words[0], arguments, console, [&](Evaluation& evaluation) {
    const Record result = registry::analysis_named("generate").run(evaluation, request);
    console.hide_progress();
    if (arguments.value("--format") == "json") {
      console.print(json_line(result));
    } else {
      print_generated(result, console);
    }
    return registry::says_no(result) ? ExitStatus::Failed : ExitStatus::Fine;
  });
}

constexpr auto kGenerateOptions = std::to_array<Option>({
    {.name = "--lang"},
    {.name = "--output", .brief = "-o"},
    {.name = "--only"},
    {.name = "--name"},
    {.name = "--tests"},
    {.name = "--check"},
    {.name = "--format",
     .value = "FORMAT",
     .help = "For a person or a script (default: text)",
     .choices = text_or_json},
});

constexpr auto kGenerateExamples = std::to_array<Example>({
    {"tare generate balance.tare --lang csharp -o Rules.cs", "Write the rules for Unity"},
    {"tare generate balance.tare -o rules.lua --tests rules_test.lua",
     "Write them as Lua, with a program that tests it"},
    {"tare generate balance.tare --lang typescript --only units.price",
     "Print one column and what it needs"},
});

}  // namespace

extern constexpr Command kGenerateCommand = {
    .name = "generate",
    .details =
        "Writes one source file that needs no library: tables as typed rows, params that the game\n"
        "may change, and formulas as code that gives Tare's answers. What needs a sim is written\n"
        "as its value. With `--check`, exits with 1 if a file is out of date.",
    .options = kGenerateOptions,
    .examples = kGenerateExamples,
    .run = generate_code,
};

}  // namespace tare::cli
