// The help, and what is said about mistakes on the command line.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/support/files.h"
#include "tests/support/run_tare.h"
#include "tools/command/commands/commands.h"
#include "tools/command/options/usage_errors.h"

namespace tare::test {

using Catch::Contains;

TEST_CASE("a usage mistake is named, with a way out") {
  struct Case {
    const char* line;
    const char* problem;
    const char* help;
  };
  const std::vector<Case> cases = {
      {"chekc a.tare", "there is no command `chekc`", "did you mean `check`?"},
      {"help exprot", "there is no command `exprot`", "did you mean `export`?"},
      {"frobnicate", "there is no command `frobnicate`", "the commands are `run`, `check`"},
      {"a.tare check", "the command `check` must come first", "start with `tare check`"},
      {"--engine jit run a.tare", "the command `run` must come first", "start with `tare run`"},
      {"--verison", "`tare run` has no option `--verison`", "did you mean `tare --version`?"},
      {"run", "`tare run` needs a rule file", "write `tare run FILE`, as in `tare run balance"},
      {"export a.tare", "`tare export` needs the name of a table",
       "write `tare export FILE TABLE`"},
      {"eval", "`tare eval` needs a formula", "write `tare eval [FILE.tare] FORMULA...`"},
      {"eval a.tare", "`tare eval` needs a formula", "write `tare eval [FILE.tare] FORMULA...`"},
      {"eval 1 a.tare", "the rule file `a.tare` must come before the formulas",
       "write `tare eval a"},
      {"run my rules.tare", "`tare run` does not know what to do with `rules.tare`",
       "it takes `FILE`; put quotes around anything that holds a space"},
      {"run units.csv", "`units.csv` is a data file, not a rule file", "run a `.tare` file"},
      {"run U.JSONL", "`U.JSONL` is a data file, not a rule file", "run a `.tare` file"},
      {"init --example arena --name x", "`--name` is for a data file, not for `--example`",
       "take it out"},
      {"run a.tare --thread=2", "`tare run` has no option `--thread`", "did you mean `--threads`?"},
      {"run a.tare -set x=1", "`tare run` has no option `-set`", "did you mean `--set`?"},
      {"run a.tare --limit 3", "`tare run` has no option `--limit`", "`--limit` goes with `check`"},
      {"run a.tare --zebra", "`tare run` has no option `--zebra`", "`tare run --help` lists"},
      {"eval --1", "`tare eval` has no option `--1`",
       "`tare eval --help` lists the options; put `--` before a formula"},
      {"run a.tare --set", "`--set` needs a value after it", "write `--set KNOB=VALUE`"},
      {"run --set= a.tare", "`--set` needs a value after it", "write `--set KNOB=VALUE`"},
      {"run a.tare --engine --timings", "`--engine` needs a value after it",
       "choose `auto`, `jit` or `interp`"},
      {"export a.tare t -o", "`--output` needs a value after it", "write `--output PATH`"},
      {"run a.tare --timings=no", "`--timings` takes no value", "write it alone"},
      {"run a.tare --engine intrep", "`--engine` cannot be `intrep`", "did you mean `interp`?"},
      {"check a.tare --format xml", "`--format` cannot be `xml`", "choose `text`, `json`"},
      {"tune a.tare --vary x --scenario hard --write",
       "`--write` cannot be used with `--scenario`, whose changes would be saved too",
       "ask without `--write`"},
      {"run a.tare --threads 0", "`--threads` cannot be `0`", "give a whole number from 1 to 1024"},
      {"run a.tare --threads 1025", "`--threads` cannot be `1025`", "give a whole number from 1"},
      {"check a.tare --limit -1", "`--limit` cannot be `-1`", "give a whole number from 0"},
      {"run a.tare --seed 1.5", "`--seed` cannot be `1.5`", "give a whole number from 0"},
      {"run a.tare --set armor", "`--set` needs a name, `=` and a value, but got `armor`",
       "write it without spaces, as in `--set units.footman.armor=3`"},
      {"run a.tare --data t=", "`--data` names no file for `t`", "write it as `--data t=new.csv`"},
      {"run a.tare --data t=a --data t=b", "`--data` names two files for `t`", "a table is read"},
      {"export a.tare t --columns ,", "`--columns` names nothing", "list names with commas"},
      {"export a.tare t -o out.doc", "cannot tell from the name `out.doc` which format to write",
       "end the name in `csv`"},
  };
  const ScratchFolder folder;
  write_file("a.tare", "");
  for (const Case& entry : cases) {
    INFO(entry.line);
    const Outcome outcome = run_line(entry.line);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains(fmt::format("error: {}\n", entry.problem)));
    CHECK_THAT(outcome.err, Contains(fmt::format("help: {}", entry.help)));
  }
}

TEST_CASE("a bad vector width is refused") {
  const ScopedVariable lanes("TARE_JIT_LANES", "3");
  const Outcome outcome = run_line("eval 1");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("`TARE_JIT_LANES` cannot be `3`"));
}

TEST_CASE("the version is printed") {
  CHECK_THAT(run_line("--version").out, Catch::Matches(R"(tare \d+\.\d+\.\d+\n)"));
}

TEST_CASE("the help lists every command, and each command's help its options") {
  const Outcome overview = run_line("--help");
  CHECK(overview.status == 0);
  CHECK(run_line("help").out == overview.out);
  CHECK(run_line("").err == overview.out);
  CHECK(run_line("").status == 2);
  for (const cli::Command* command : cli::commands()) {
    CHECK_THAT(overview.out, Contains(std::string(command->summary)));
    const Outcome help = run_line(fmt::format("{} --help", command->name));
    CHECK(help.status == 0);
    CHECK(run_line(fmt::format("help {}", command->name)).out == help.out);
    CHECK(run_line(fmt::format("{} a.tare --zebra -h", command->name)).out == help.out);
    CHECK_THAT(help.out, Contains(fmt::format("Examples:\n  {}\n", command->examples[0].line)));
    for (const cli::Option* option : cli::options_of(*command)) {
      CHECK_THAT(help.out, Contains(std::string(option->name)));
    }
  }
}

TEST_CASE("every example in the help works") {
  const ScratchFolder folder;
  folder.copy_in(project_root() / "examples/warcraft");
  for (const cli::Command* command : cli::commands()) {
    // They never return, so `tests/serve` and `tests/lsp` run their examples.
    if (command->name == "serve" || command->name == "lsp") continue;
    // It reads standard input, so `tests/repl` runs its examples.
    if (command->name == "repl") continue;
    for (const cli::Example& example : command->examples) {
      const Outcome outcome = run_line(example.line.substr(example.line.find(' ')));
      INFO(example.line << '\n' << outcome.err);
      CHECK(outcome.status == 0);
    }
  }
}

}  // namespace tare::test
