// What a build server relies on: baselines, and annotations for GitHub.
#include <catch2/catch.hpp>
#include <string>

#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;
using Catch::StartsWith;

constexpr const char* kGiantRules = R"(table units from "units.csv" { key id, hp: number }
check "no giants" for u in units: u.hp < 500
)";

void write_giants(const std::string& rows, const std::string& more_rules = "") {
  write_file("a.tare", kGiantRules + more_rules);
  write_file("units.csv", "id,hp\n" + rows);
}

Outcome save_known() { return run_line("check a.tare --save-baseline known.json"); }
Outcome against_known(const std::string& options = "") {
  return run_line("check a.tare --baseline known.json " + options);
}

TEST_CASE("a baseline is sorted, and holds warns and checks without rows") {
  const ScratchFolder folder;
  write_giants("titan,900\nslime,20\n\"a\"\"b\",700\n",
               "check \"budget\": 1 > 2\nwarn \"tiny\" for u in units: u.hp > 50\n");
  const Outcome saved = save_known();
  CHECK(saved.status == 0);
  CHECK(saved.err == "wrote 4 failures to known.json\n");
  CHECK(read_file("known.json") == R"({
  "tare_baseline": 1,
  "failures": [
    {"check": "budget", "key": []},
    {"check": "no giants", "key": ["a\"b"]},
    {"check": "no giants", "key": ["titan"]},
    {"check": "tiny", "key": ["slime"]}
  ]
}
)");
  const Outcome again = against_known();
  CHECK(again.status == 0);
  CHECK(
      again.out ==
      "ok     no giants (3 rows, 2 known)\nok     budget (a known failure)\n"
      "ok     tiny (3 rows, 1 known)\n\n3 checks: 3 passed\nknown.json excuses 4 known failures\n");
}

TEST_CASE("a new failure is listed however many known ones come first") {
  const ScratchFolder folder;
  std::string rows;
  for (int row = 0; row < 50; ++row) rows += "u" + std::to_string(row) + ",900\n";
  write_giants("mended,900\n" + rows);
  REQUIRE(save_known().status == 0);
  write_giants(rows + "ogre,600\ntroll,700\nmended,1\n");

  const Outcome text = against_known("--limit 1");
  CHECK(text.status == 1);
  CHECK_THAT(text.out, Contains("(2 of 53 rows failed, 50 known)") &&
                           Contains("ogre at units.csv:52") && !Contains("troll") &&
                           Contains("1 of its entries no longer fails; `--save-baseline "
                                    "known.json` drops it\n  no giants: mended\n"));
  CHECK_THAT(against_known("--format json").out,
             Contains(R"("rows": 53, "failed": 2, "waived": 50, "skipped": 0)") &&
                 Contains(R"("baseline": {"known": 50, "fixed": [{"check": "no giants", )"
                          R"("key": ["mended"]}]})"));
  for (const char* format : {"--format junit", "--format github"})
    CHECK_THAT(against_known(format).out,
               Contains("excuses 50 known failures") && Contains("no giants: mended"));
}

TEST_CASE("a known failure excuses no other") {
  const ScratchFolder folder;
  SECTION("whose key has its comma elsewhere") {
    write_file("a.tare",
               "table t from \"t.csv\" { key a, key b }\ncheck \"x\" for r in t: false\n");
    write_file("t.csv", "a,b\n\"p,q\",r\n");
    REQUIRE(save_known().status == 0);
    CHECK(against_known().status == 0);
    write_file("t.csv", "a,b\np,\"q,r\"\n");
    CHECK(against_known().status == 1);
  }
  SECTION("that repeats it") {
    write_file("a.tare", "check \"x\" for n in [7, 1]: n < 5\n");
    REQUIRE(save_known().status == 0);
    write_file("a.tare", "check \"x\" for n in [7, 1, 7]: n < 5\n");
    CHECK_THAT(against_known().out, Contains("1 of 3 rows failed, 1 known"));
  }
  SECTION("in a check of the same name") {
    write_giants("titan,900\n");
    REQUIRE(save_known().status == 0);
    write_giants("titan,900\n", "check \"no giants\" for u in units: u.hp < 100\n");
    for (const Outcome& outcome : {against_known(), save_known()}) {
      CHECK(outcome.status == 2);
      CHECK_THAT(outcome.err, Contains("two checks are called \"no giants\""));
    }
  }
  SECTION("unless the table has no key, which is pointed out") {
    write_file("a.tare", "table t from \"t.csv\" { n: number }\ncheck \"x\" for r in t: false\n");
    write_file("t.csv", "n\n1\n");
    CHECK_THAT(save_known().err, Contains("`t` has no key, so the baseline knows the failures"));
  }
}

TEST_CASE("a baseline that cannot be used says why, and only a baseline is replaced") {
  const ScratchFolder folder;
  write_giants("titan,900\n");
  CHECK_THAT(against_known().err, Contains("there is no baseline `known.json`"));
  CHECK_THAT(against_known("--save-baseline b.json").err, Contains("cannot be used with"));
  CHECK_THAT(run_line("check a.tare --baseline -").err, Contains("needs the name of a file"));
  CHECK_THAT(run_line("check a.tare --save-baseline units.csv").err, Contains("the rules read"));

  struct Case {
    std::string text;
    std::string message;
    bool replaced;
  };
  for (const auto& [text, message, replaced] : {
           Case{R"({"tare_baseline": 2})", "was saved by a newer Tare", false},
           Case{R"({"failures": []})", "cannot be read as a baseline", false},
           Case{"my notes\n", "cannot be read as a baseline", false},
           Case{"", "is empty", true},
           Case{"{\"tare_baseline\": 1,\n<<<<<<< HEAD\n", "known.json:2", true},
           Case{R"({"tare_baseline": 0, "failures": []})", "`tare_baseline` should be 1", true},
           Case{R"({"tare_baseline": 1})", "one list called `failures`", true},
           Case{R"({"tare_baseline": 1, "failures": [3]})", "a failure is written as", true},
       }) {
    INFO(text);
    write_file("known.json", text);
    const Outcome read = against_known();
    CHECK(read.status == 2);
    CHECK_THAT(read.err, Contains(message));
    CHECK(save_known().status == (replaced ? 0 : 2));
    CHECK((read_file("known.json") != text) == replaced);
  }
}

TEST_CASE("annotations point at the rule and the row, and keep text as text") {
  const ScratchFolder folder;
  write_file("a.tare", R"(table units from "x,y.csv" { key id, hp: number }
warn "50%: a, b" for u in units: u.hp < 500
)");
  write_file("x,y.csv", "id,hp\nslime,1\n\"t\n::error::%0A\",900\n");
  const Outcome outcome = run_line("check a.tare --format github");
  CHECK(outcome.status == 0);
  const std::string details =
      "a.tare:2 expects u.hp < 500%0At\\n::error::%250A at x,y.csv:3: u.hp = 900\n";
  CHECK(outcome.out == "::warning file=a.tare,line=2,title=50%25%3A a%2C b::1 of 2 rows failed%0A" +
                           details + "::warning file=x%2Cy.csv,line=3,title=50%25%3A a%2C b::" +
                           details + "1 check: 1 warned\n");
}

TEST_CASE("errors are annotations, with paths from the top of the repository") {
  const ScratchFolder folder;
  const ScopedVariable top("GITHUB_WORKSPACE", fs::current_path().c_str());
  fs::create_directory("game");
  const WorkingFolder inside("game");
  write_giants("titan,##[error]lots\n");
  const Outcome data = run_line("check a.tare --format github");
  CHECK(data.status == 2);
  CHECK_THAT(data.out, StartsWith("::error file=game/units.csv,line=2,title=Tare::"));
  CHECK(lines_of(data.out).size() == 1);
  CHECK_THAT(data.err, Contains("lots") && !Contains("##["));

  write_giants("titan,1\n", "let x = nothing\n");
  CHECK_THAT(run_line("check a.tare --format github").out,
             StartsWith("::error file=game/a.tare,line=3,title=Tare::"));
  CHECK_THAT(run_line("check b.tare --format github").out,
             StartsWith("::error title=Tare::cannot read `b.tare`"));
}

TEST_CASE("every check is annotated before any row, and their rows take turns") {
  const ScratchFolder folder;
  std::string rows;
  for (int row = 0; row < 15; ++row) rows += "u" + std::to_string(row) + ",900\n";
  write_giants(rows, "check \"small\" for u in units: u.hp < 9\ncheck \"budget\": 1 > 2\n");
  const auto lines = lines_of(run_line("check a.tare --format github").out);
  REQUIRE(lines.size() == 34);
  CHECK_THAT(lines[0], StartsWith("::error file=a.tare,line=2,title=no giants::"));
  CHECK_THAT(lines[1], StartsWith("::error file=a.tare,line=3,title=small::"));
  CHECK_THAT(lines[2], StartsWith("::error file=a.tare,line=4,title=budget::"));
  CHECK_THAT(lines[3], StartsWith("::error file=units.csv,line=2,title=no giants::"));
  CHECK_THAT(lines[4], StartsWith("::error file=units.csv,line=2,title=small::"));
}

TEST_CASE("a notice names the checks that GitHub has no room for") {
  const ScratchFolder folder;
  std::string rules = "warn \"w\": false\n";
  for (int number = 1; number <= 12; ++number)
    rules += "check \"c" + std::to_string(number) + "\": false\n";
  write_file("a.tare", rules);
  CHECK_THAT(run_line("check a.tare --format github").out,
             Contains("::notice title=Tare::these failed too, but GitHub has no room to mark "
                      "them:%0Ac11%0Ac12\n"));
}

TEST_CASE("no two JUnit cases have one name") {
  const ScratchFolder folder;
  write_file("a.tare", R"x(check "a": true
check "a": true
check "a (2)": true
warn "a": true)x");
  CHECK_THAT(run_line("check a.tare --format junit").out,
             Contains(R"x(name="a" classname="a.tare" file="a.tare" line="1")x") &&
                 Contains(R"x(name="a (3)" classname="a.tare" file="a.tare" line="2")x") &&
                 Contains(R"x(name="a (2)" classname="a.tare" file="a.tare" line="3")x") &&
                 Contains(R"x(name="a (4)" classname="a.tare" file="a.tare" line="4")x"));
}

TEST_CASE("an error still gives a JUnit report") {
  const ScratchFolder folder;
  write_giants("titan,<lots\x01>\n");
  write_file("typo.tare", "let x = nothing\n");
  write_file("fault.tare", "let x = [1][2]\n");
  for (const std::string words :
       {"a.tare", "typo.tare", "fault.tare", "absent.tare", "a.tare --baseline -"}) {
    INFO(words);
    const Outcome outcome = run_line("check --format junit " + words);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, StartsWith("error: "));
    CHECK_THAT(outcome.out,
               StartsWith("<?xml") && Contains(R"(tests="1" failures="0" errors="1")") &&
                   Contains("<error message=\"" + outcome.err.substr(0, 12)) &&
                   !Contains("<lots") && !Contains("\x01") && Catch::EndsWith("</testsuites>\n"));
  }
}

}  // namespace
}  // namespace tare::test
