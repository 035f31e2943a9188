// The command that an analysis has by its declaration alone.
#include "tools/command/commands/analysis_command.h"

#include <array>
#include <catch2/catch.hpp>
#include <cstdio>
#include <memory>

#include "runtime/session/evaluation.h"
#include "tests/support/files.h"
#include "tools/command/options/help.h"
#include "tools/command/options/parse_arguments.h"

namespace tare::test {
namespace {

Record list_values(Evaluation& evaluation, const registry::Request& request) {
  List values;
  for (const std::string& formula : request.texts("of")) {
    const NamedValue result = evaluation.evaluate(formula);
    values.emplace_back(Record{{"formula", formula}, {"value", result.value, result.format}});
  }
  return {{"found", request.number("most") >= static_cast<double>(values.size())},
          {"values", values}};
}

constexpr auto kListOptions = std::to_array<registry::Option>({
    {.name = "of",
     .kind = registry::OptionKind::Texts,
     .required = true,
     .value = "FORMULA",
     .help = "What to list",
     .example = "1 + 1"},
    {.name = "most",
     .kind = registry::OptionKind::Count,
     .value = "N",
     .help = "How many",
     .usual = 1},
});
constexpr registry::Analysis kListing = {
    .name = "list", .summary = "List values", .options = kListOptions, .run = list_values};

// What it prints for a rule file with one param, and how it ends.
std::pair<std::string, cli::ExitStatus> listing(std::vector<std::string> words) {
  const ScratchFolder folder;
  write_file("a.tare", "param wait: s = 2 s\n");
  words.insert(words.begin(), "a.tare");
  const cli::AnalysisCommand made(kListing);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> out(std::tmpfile(), std::fclose);
  cli::Console console(out.get(), out.get());
  const auto status =
      cli::print_plainly(kListing, cli::parse_arguments(made.command(), words, {}), console);
  std::rewind(out.get());
  std::string text(1000, ' ');
  text.resize(std::fread(text.data(), 1, text.size(), out.get()));
  return {text, status};
}

}  // namespace

TEST_CASE("a declaration alone gives an analysis its help") {
  const cli::AnalysisCommand made(kListing);
  CHECK_THAT(cli::command_help(made.command(), {}),
             Catch::StartsWith("List values.") &&
                 Catch::Contains("tare list FILE --of FORMULA [OPTIONS]") &&
                 Catch::Contains("--most N") &&
                 Catch::Contains("tare list balance.tare --of '1 + 1'"));
}

TEST_CASE("an analysis with no layout of its own prints tables or JSON") {
  CHECK(listing({"--of", "wait", "--set", "wait=3", "--format", "json"}) ==
        std::pair(std::string(R"({"found": true, "values": [{"formula": "wait", "value": 3}]})"
                              "\n"),
                  cli::ExitStatus::Fine));
  const auto [text, status] = listing({"--of", "wait", "--of", "2 * wait"});
  CHECK_THAT(text, Catch::Matches(R"([^]*found +false[^]*values[^]*2 \* wait +4 s[^]*)"));
  CHECK(status == cli::ExitStatus::Failed);
  CHECK_THROWS_WITH(listing({}), Catch::Contains("`list` needs `--of`"));
}

}  // namespace tare::test
