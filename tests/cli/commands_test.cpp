// What the commands and their options do, from the command line to the exit status.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <catch2/catch.hpp>
#include <csignal>
#include <cstdlib>

#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;

constexpr std::string_view kRules = R"(measure gold
param rate: gold = 2
table units from "units.csv" {
  key id
  note: text
  hp: number
  price = hp * rate
}
check "cheap" for u in units: u.price <= 100 gold
warn "sturdy" for u in units: u.hp >= 20
)";
constexpr std::string_view kUnits = "id,note,hp\nrat,=1+1,10\nwolf,,40\n";

struct Project {
  Project() {
    write_file("a.tare", kRules);
    write_file("units.csv", kUnits);
  }
  ScratchFolder folder;
};

// What a command writes to a terminal.
std::string on_terminal(std::string_view line) {
  const File screen(fdopen(posix_openpt(O_RDWR | O_NOCTTY), "r"));
  REQUIRE(screen);
  const int descriptor = fileno(screen.get());
  REQUIRE((grantpt(descriptor) == 0 && unlockpt(descriptor) == 0));
  File terminal(fdopen(open(ptsname(descriptor), O_WRONLY | O_NOCTTY), "w"));
  REQUIRE(terminal);
  run_line(line, {.merged = true, .out = terminal.get()});
  terminal.reset();
  std::string text;
  for (char letter = 0; read(descriptor, &letter, 1) == 1;) text += letter;
  return text;
}

}  // namespace

TEST_CASE_METHOD(Project, "commands print exactly their results") {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"eval '1 + 2' '[1, 2]' '1.5 min + 30 s'", "3\n[1, 2]\n120 s\n"},
      {"eval '-1 + 2' '-(3)' -pi", "1\n-3\n-3.14159\n"},
      {"eval -- '--1'", "1\n"},
      {"eval '\"a\\nb\"'", "a\\nb\n"},
      {"eval a.tare 'sum(units.price)'", "100 gold\n"},
      {"eval --format json a.tare -- rate 15% '1 / 0' 2d6+3", "2\n0.15\n\"inf\"\n\"2d6+3\"\n"},
      {"eval a.tare 'sum(units.price)' --set rate=3 --set=units.rat.hp=20", "180 gold\n"},
      {"eval a.tare rate --set rate=3 --set rate=4", "4 gold\n"},
      {"eval a.tare rate --data units=absent.csv --seed 7 --threads 1", "2 gold\n"},
      {"export a.tare units", "id,note,hp,price\nrat,'=1+1,10,20\nwolf,,40,80\n"},
      {"export a.tare units -o - --raw --columns note,id", "note,id\n=1+1,rat\n,wolf\n"},
      {"export a.tare units --format tsv --columns 'id, hp' --columns price",
       "id\thp\tprice\nrat\t10\t20\nwolf\t40\t80\n"},
  };
  for (const auto& [line, expected] : cases) {
    INFO(line);
    const Outcome outcome = run_line(line);
    CHECK(outcome.err.empty());
    CHECK(outcome.out == expected);
    CHECK(outcome.status == 0);
  }
}

TEST_CASE_METHOD(Project, "the exit status is 0 if all is well, 1 for a failed check, else 2") {
  const std::vector<std::pair<const char*, int>> cases = {
      {"a.tare", 0},
      {"--set rate=3 a.tare", 1},
      {"run a.tare --set rate=3", 1},
      {"check a.tare", 0},
      {"check a.tare --set rate=3", 1},
      {"check a.tare --set rate=3 --limit 0", 1},
      {"check a.tare --set rate=3 --format json", 1},
      {"check a.tare --set rate=3 --format junit", 1},
      {"eval a.tare rate --set rate=3", 0},
      {"export a.tare units --set rate=3", 0},
      {"run absent.tare", 2},
      {"run a.tare --set rat=3", 2},
      {"run a.tare --set rate=lots", 2},
      {"run a.tare --data unit=units.csv", 2},
      {"eval '0 / 0'", 2},
      {"export a.tare unit", 2},
      {"export a.tare units --columns cost", 2},
  };
  for (const auto& [line, status] : cases) {
    const Outcome outcome = run_line(line);
    INFO(line << '\n' << outcome.err);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty() == (status == 2));
    CHECK(outcome.err.empty() == (status != 2));
  }
}

TEST_CASE_METHOD(Project, "a rule file alone is run") {
  CHECK(run_line("a.tare").out == run_line("run a.tare").out);
  CHECK_THAT(run_line("a.tare").out, Contains("rate = 2 gold") && Contains("units (2 rows)") &&
                                         Contains("2 checks: 1 passed, 1 warned"));
}

TEST_CASE("a byte-order mark and any line ends are read") {
  const ScratchFolder folder;
  write_file("a.tare", "\xEF\xBB\xBFlet a = 1\r\n# note\rlet b = a + 1\r\n");
  CHECK(run_line("eval a.tare b").out == "2\n");
}

TEST_CASE("eval reports the mistakes of all its formulas") {
  CHECK_THAT(run_line("eval first 1 second").err, Contains("`first`") && Contains("`second`"));
}

TEST_CASE_METHOD(Project, "--limit cuts the list of failures") {
  const std::string out = run_line("check a.tare --set rate=100 --limit 1").out;
  CHECK_THAT(out, Contains("2 of 2 rows failed") && Contains("rat at units.csv:2") &&
                      Contains("and 1 more failure;") && !Contains("wolf"));
}

TEST_CASE_METHOD(Project, "--data reads standard input") {
  CHECK(run_line("eval a.tare units.hp --data units=-", {.input = "id,note,hp\nx,,7\n"}).out ==
        "[7]\n");
}

TEST_CASE_METHOD(Project, "export takes its format from the file's name, unless told") {
  const Outcome outcome = run_line("export a.tare units -o out.JSON");
  CHECK(outcome.out.empty());
  CHECK(outcome.err == "wrote 2 rows to out.JSON\n");
  CHECK(read_file("out.JSON").starts_with('['));
  CHECK(read_file("out.JSON") == run_line("export a.tare units --format json").out);
  run_line("export a.tare units --output out.json --format csv --columns id");
  CHECK(read_file("out.json") == "id\nrat\nwolf\n");
}

TEST_CASE_METHOD(Project, "a workbook is not poured onto a terminal") {
  CHECK_THAT(on_terminal("export a.tare units --format xlsx"),
             Contains("a workbook cannot be shown on a terminal") && Contains("-o units.xlsx"));
}

TEST_CASE_METHOD(Project, "export harms no file") {
  CHECK(run_line("export a.tare units -o ./units.csv").status == 2);
  CHECK(run_line("export a.tare units -o a.tare --format csv").status == 2);
  CHECK(read_file("units.csv") == kUnits);
  CHECK(read_file("a.tare") == kRules);
  write_file("old.csv", "kept");
  CHECK(run_line("export a.tare units -o old.csv --set rate=inf --set units.rat.hp=0").status == 2);
  CHECK(read_file("old.csv") == "kept");
}

TEST_CASE_METHOD(Project, "--timings names the engine on standard error") {
  const Outcome interpreted = run_line("run a.tare --timings --engine interp");
  CHECK(interpreted.out == run_line("run a.tare").out);
  CHECK_THAT(interpreted.err, Contains("stage") && Contains(" interp ") && !Contains(" jit "));
  CHECK_THAT(run_line("run a.tare --timings --engine jit").err, Contains(" jit "));
}

TEST_CASE_METHOD(Project, "--dump prints before the results") {
  const std::string results = run_line("check a.tare").out;
  for (const char* form : {"ast", "plan", "ir", "llvm", "asm"}) {
    INFO(form);
    const std::string out = run_tare({"check", "a.tare", "--engine", "jit", "--dump", form}).out;
    CHECK(out.size() > results.size());
    CHECK(out.ends_with(results));
  }
}

TEST_CASE_METHOD(Project, "TARE_JIT_LANES sets the width of the vectors") {
  const ScopedVariable lanes("TARE_JIT_LANES", "2");
  CHECK_THAT(run_line("run a.tare --engine jit --dump llvm").out,
             Contains("fmul <2 x double>") && !Contains("fmul <4 x double>") &&
                 !Contains("fmul <8 x double>"));
}

TEST_CASE("colour appears only on a terminal, and not under NO_COLOR") {
  const ScopedVariable kind("TERM", "xterm");
  const ScopedVariable wanted("NO_COLOR", "");
  for (const char* line : {"--help", "chekc"}) {
    CHECK_THAT(on_terminal(line), Contains("\x1b["));
    CHECK_THAT(run_line(line, {.merged = true}).out, Contains("check") && !Contains("\x1b"));
    const ScopedVariable refused("NO_COLOR", "1");
    CHECK_THAT(on_terminal(line), Contains("check") && !Contains("\x1b"));
  }
}

TEST_CASE_METHOD(Project, "output that cannot be written is an error") {
  const char* line =
      GENERATE("--help", "run a.tare", "run a.tare --timings", "export a.tare units");
  INFO(line);
  const File full(std::fopen("/dev/full", "w"));
  REQUIRE(full);
  const Outcome no_room = run_line(line, {.out = full.get()});
  CHECK(no_room.status == 2);
  CHECK_THAT(no_room.err, Contains("standard output"));

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  close(ends[0]);
  const File unread(fdopen(ends[1], "w"));
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  const Outcome no_reader = run_line(line, {.out = unread.get()});
  std::signal(SIGPIPE, handler);
  CHECK(no_reader.status == 2);
  CHECK_THAT(no_reader.err, Contains("standard output"));
}

}  // namespace tare::test
