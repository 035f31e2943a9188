// `tare diff` as a designer runs it: against files, what-ifs and git commits.
#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "runtime/analysis/diff/git.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;

std::string printed(std::string_view line) {
  const Outcome outcome = run_line(line);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

std::string refusal(std::string_view line) {
  const Outcome outcome = run_line(line);
  REQUIRE(outcome.status == 2);
  return outcome.err;
}

std::string compared(const std::string& before, const std::string& after,
                     const std::string& options = "") {
  write_file("old.tare", before);
  write_file("new.tare", after);
  return printed("diff old.tare new.tare " + options);
}

void git(std::vector<std::string> words) {
  words.insert(words.begin(), {"-c", "user.name=test", "-c", "user.email=test@example.invalid",
                               "-c", "commit.gpgsign=false"});
  const diff::GitAnswer answer = diff::run_git(".", words, "/dev/null");
  INFO(answer.complaint);
  REQUIRE(answer.succeeded);
}

void commit_all() {
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-q", "-m", "a version"});
}

constexpr std::string_view kUnits = R"(table units from "old.csv" {
  key id
  hp: number (better: "higher")
  cost: number (better: "lower")
  value = hp / cost
}
check "no bargains" for u in units: u.value <= 4
check "affordable" for u in units: u.cost between 50 and 275
)";

void write_units(std::string_view new_rows) {
  write_file("game.tare", kUnits);
  write_file("old.csv", "id,hp,cost\nfootman,400,100\ngrunt,700,200\npeon,250,75\n");
  write_file("new.csv", "id,hp,cost\n" + std::string(new_rows));
}

TEST_CASE("checks that share a name are matched in order") {
  const ScratchFolder folder;
  const std::string rules = "param a = 1\ncheck \"same\": a < 3\ncheck \"same\": a == 2\n";
  CHECK(compared(rules, rules) == "Nothing changed\n");
  CHECK_THAT(compared(rules, rules, "--set a=2 --format json"),
             Contains(R"("broken": [], "fixed": ["same"], "altered": [])"));
}

TEST_CASE("a new failure shows among many old ones") {
  const ScratchFolder folder;
  const std::string rules = "param odd = 50\ncheck \"c\" for n in 1..60: n > 30 and n != odd\n";
  CHECK_THAT(compared(rules, rules, "--set odd=55"),
             Contains("still fails  31 of 60 rows failed; was 31\n    55: "));
  const std::string fewer = "param from = 1\ncheck \"c\" for n in 1..60: n < from\n";
  CHECK_THAT(compared(fewer, fewer, "--set from=2"), Contains("59 of 60 rows failed; was 60\n\n"));
}

TEST_CASE("spaces count inside text, and nowhere else") {
  const ScratchFolder folder;
  const std::string rules = "let k = \"a\"\ncheck \"c\": k != ";
  CHECK_THAT(compared(rules + R"("a b")", rules + R"("ab")"),
             Contains("was: k != \"a b\"\n    now: k != \"ab\"\n"));
  CHECK_THAT(compared(rules + R"("{k} {k}")", rules + R"("{k}  {k}")"),
             Contains(R"(now: k != "{k}  {k}")"));
  CHECK(compared(rules + R"("x{1+1}")", rules + "# why\n  \"x{1 + 1}\"") == "Nothing changed\n");
}

TEST_CASE("the `for`s of a generated table are a rule") {
  const ScratchFolder folder;
  CHECK_THAT(compared("table t for n in 1..3 {}", "table t for n in 1..4 where n > 1 {}"),
             Contains("was: for n in 1..3\n    now: for n in 1..4 where n > 1\n"));
}

TEST_CASE("a `one of` is better or worse by its place on the list") {
  const ScratchFolder folder;
  const auto rules = [](const std::string& rarity) {
    return "table t {\nkey id\nrarity: one of [\"rare\", \"epic\"] (better: \"higher\")\n"
           "| id | rarity |\n| a | " +
           rarity + " |\n}\n";
  };
  CHECK_THAT(compared(rules("rare"), rules("epic"), "--format json"), Contains("\"buff\""));
  CHECK_THAT(compared(rules("epic"), rules("rare"), "--format json"), Contains("\"nerf\""));
}

TEST_CASE("a limit may stand first in a check") {
  const ScratchFolder folder;
  const auto rules = [](const std::string& hp) {
    return "let cap = 600\ncheck \"c\" for u in t: cap >= u.hp\n"
           "table t {\nkey id\nhp: number\n| id | hp |\n| a | " +
           hp + " |\n}\n";
  };
  CHECK_THAT(compared(rules("100"), rules("590"), "--format json"),
             Contains(R"("formula": "u.hp", "value": 590, "limit": 600)"));
}

TEST_CASE("a patch has verdicts, creep, checks and margins") {
  const ScratchFolder folder;
  write_units("knight,800,250\ngrunt,700,230\nfootman,440,100\n");
  const std::string json = printed("diff game.tare --data units=new.csv --format json");
  CHECK_THAT(json, Contains(R"("added": ["units.knight"], "removed": ["units.peon"])"));
  CHECK_THAT(
      json, Contains(R"("old": 200, "new": 230, "input": true, "verdict": "nerf", "large": true)"));
  CHECK_THAT(
      json,
      Contains(R"("old": 400, "new": 440, "input": true, "verdict": "buff", "large": false)"));
  CHECK(json.find("grunt") < json.find("footman"));
  CHECK_THAT(json, Contains(R"("broken": ["no bargains"], "fixed": [])"));
  CHECK_THAT(
      json,
      Contains(R"("key": "knight", "column": "hp", "old_key": "grunt", "old": 700, "new": 800)"));
  CHECK_THAT(json, Contains(R"("column": "hp", "old": 450, "new": 646.66)"));
  CHECK_THAT(json, Contains(R"("key": "knight", "formula": "u.cost", "value": 250, "limit": 275)"));
  CHECK_THAT(printed("diff game.tare --data units=new.csv --large 50%"), Contains("+15%, nerf\n"));
  CHECK_THAT(printed("diff game.tare --data units=new.csv --limit 1"),
             Contains("and 3 more in units (cost 1, hp 1, removed 1)"));
}

TEST_CASE("a condition has the same margin behind a `let`") {
  const ScratchFolder folder;
  const auto margins = [](const std::string& rules) {
    return compared("let cost = 100\n" + rules, "let cost = 108\n" + rules, "--format json");
  };
  const std::string margin = R"("formula": "cost", "value": 108, "limit": 110)";
  CHECK_THAT(margins("check \"fair\": cost within 10% of 100\n"), Contains(margin));
  CHECK_THAT(margins("let fair = cost within 10% of 100\ncheck \"fair\": fair\n"),
             Contains(margin));
}

TEST_CASE("order, layout and float noise are no change") {
  const ScratchFolder folder;
  write_units("peon,250,75\ngrunt,700.0000000000001,200\nfootman,400,100\n");
  CHECK(printed("diff game.tare --data units=new.csv") == "Nothing changed\n");
  CHECK(compared("let a = 0.3\nfn f(x) = x*2\n",
                 "let a = 0.1 + 0.2\nfn f(x) = ( # twice\n x * 2)\n", "--format json")
            .find(R"("values": [])") != std::string::npos);
}

TEST_CASE("rows are matched by every part of their key, or without one by their inputs") {
  const ScratchFolder folder;
  const std::string keyed = "table t {\n key a\n key b\n n: number\n | a | b | n |\n";
  CHECK(compared(keyed + "| x,y | z | 1 |\n| x | y,z | 2 |\n}",
                 keyed + "| x | y,z | 2 |\n| x,y | z | 1 |\n}") == "Nothing changed\n");
  const std::string keyless = "table t {\n n: number\n | n |\n";
  CHECK_THAT(
      compared(keyless + "| 1 |\n| 2 |\n| 3 |\n}", keyless + "| 9 |\n| 1 |\n| 5 |\n| 3 |\n}"),
      Contains("2 → 5") && Contains("1 row added, 1 input changed\n"));
}

TEST_CASE("changes to the rules are named, and measures converted") {
  const ScratchFolder folder;
  const std::string text = compared(
      "table t {\n key id\n wait: s\n gone = 1\n | id | wait |\n | a | 2 |\n | b | 1 |\n}\nfn f(x) "
      "= x\ncheck \"c\": 1 > 2\n",
      "table t {\n key id\n wait: ms\n | id | wait |\n | a | 2000 |\n | b | 500 |\n}\nfn f(x) = x "
      "+ 1\ncheck \"c\": 3 > 2\ntable u for n in [1] { m = n }\n");
  CHECK_THAT(text, Contains("measure: s → ms") && Contains("1000 → 500 ms") && !Contains("t.a"));
  CHECK_THAT(text, Contains("column t.gone") && Contains("table u") && !Contains("u.m"));
  CHECK_THAT(text, Contains("now: (x) = x + 1") && Contains("1 check fixed"));
}

TEST_CASE("options, types and every other declaration are rules") {
  const ScratchFolder folder;
  const auto table = [](const std::string& column) {
    return "table t { key id, " + column + " }\n";
  };
  CHECK_THAT(compared(table(R"(n: number (range: 0..10, better: "higher"))"),
                      table(R"(n: number (better: "lower", range: 0..99, step: 5))")),
             Contains("range: 0..10 → 0..99") && Contains(R"(better: "higher" → "lower")") &&
                 Contains("step: not given → 5"));
  CHECK_THAT(compared(table(R"(size: one of ["s", "l"])"), table(R"(size: one of ["l", "s"])")),
             Contains(R"(type: one of ["s", "l"] → one of ["l", "s"])"));
  CHECK_THAT(compared(table("n: number"), table("n: int?"), "--format json"),
             Contains(R"("change": "option", "old": "number", "new": "int?", "option": "type")"));
  CHECK_THAT(compared("param a (step: 1) = 2", "param a (step: 2) = 2"), Contains("step: 1 → 2"));
  CHECK_THAT(compared("measure gold\nmeasure gem = 5 gold", "measure gold\nmeasure gem = 6 gold"),
             Contains("measure gem") && Contains("rewritten"));
  const std::string rows = table("n: number") + "unit a in t { n = 2 }\n";
  CHECK_THAT(compared(rows + "show t (top: 1)", rows + "show t (top: 2)"), Contains("top: 1 → 2"));
  CHECK_THAT(compared(rows + "unit b in t like a { n = base.n * 2 }",
                      rows + "unit b in t like a { n = base.n + 2 }"),
             Contains("n: base.n * 2 → base.n + 2"));
  CHECK(compared("param a (range: 1..3, step: 1) = 2",
                 "param a: number (step:1, range:1..3) = 2") == "Nothing changed\n");
}

TEST_CASE("small numbers change too") {
  const ScratchFolder folder;
  const std::string rules =
      "table t { key id, n: number (decimals: 2) }\nunit a in t { n = 1e-15 }";
  CHECK_THAT(compared(rules, rules, "--set t.a.n=9e-15"), Contains("1e-15 → 9e-15"));
}

TEST_CASE("matchups flip, and fitted values follow") {
  const ScratchFolder folder;
  write_file("game.tare", R"(param scale = 1
param rate
table units {
  key id
  hp: number
  | id | hp |
  | a  | 10 |
  | b  | 20 |
  | c  | 90 |
}
fit rate: rate * scale == 6
table duels for x in units for y in units where position(x) < position(y) {
  odds: percent = x.hp / (x.hp + y.hp)
}
)");
  CHECK_THAT(printed("diff game.tare --set units.a.hp=30"),
             Contains("Matchups that flipped\n  duels.a,b  odds") && Contains("1 matchup flipped"));
  CHECK_THAT(printed("diff game.tare --set scale=2"),
             Contains("What followed\n  rate (fitted)  6 → 3"));
}

TEST_CASE("a designer's text stays text") {
  const ScratchFolder folder;
  write_units("<b>*x*\x1b[2J,400,100\n");
  CHECK_THAT(printed("diff game.tare --data units=new.csv"),
             Contains("*x*\\x1b[2J") && !Contains("\x1b"));
  CHECK_THAT(printed("diff game.tare --data units=new.csv --format markdown --why '# <i>'"),
             Contains(R"(\<b\>\*x\*)") && Contains("## Why\n\n\\# \\<i\\>\n") && !Contains("\x1b"));
}

TEST_CASE("a commit gives its own rules, imports, patterns, links and workbooks") {
  const ScratchFolder folder;
  write_file("source.tare", "table t {\n key id\n n: number\n | id | n |\n | w | 7 |\n}");
  write_file("rules/game.tare", R"(import "../rates.tare"
table units from "../data/**/*.csv" { key id, hp: number }
table book from "book.xlsx" { key id, n: number }
table linked from "link.csv" { key id, hp: number }
)");
  write_file("rates.tare", "param rate = 1\n");
  write_file("data/a.csv", "id,hp\nfootman,400\n");
  write_file("data/deep/b.csv", "id,hp\npeon,250\n");
  fs::create_symlink("../data/a.csv", "rules/link.csv");
  printed("export source.tare t -o rules/book.xlsx");
  commit_all();
  CHECK(printed("diff rules/game.tare --against HEAD") == "Nothing changed\n");

  write_file("rates.tare", "param rate = 2\n");
  write_file("data/a.csv", "id,hp\nfootman,440\n");
  fs::remove_all("data/deep");
  write_file("data/c.csv", "id,hp\nknight,800\n");
  printed("export source.tare t -o rules/book.xlsx --set t.w.n=8");
  const WorkingFolder inside("rules");
  CHECK_THAT(printed("diff game.tare --against HEAD"),
             Contains("1 → 2") && Contains("7 → 8") && Contains("linked.footman") &&
                 Contains("1 row added, 1 row removed, 4 inputs changed"));
}

TEST_CASE("a pattern invents no rows beyond a linked folder or in a submodule") {
  const ScratchFolder folder;
  write_file("game.tare", R"(table units from "data/*/units.csv" { key id, hp: number })");
  write_file("data/base/units.csv", "id,hp\nfootman,400\n");
  write_file("extra/units.csv", "id,hp\npeon,250\n");
  fs::create_directory_symlink("../extra", "data/linked");
  commit_all();
  CHECK(printed("diff game.tare --against HEAD") == "Nothing changed\n");

  write_file("data/mod/units.csv", "id,hp\nogre,900\n");
  {
    const WorkingFolder inside("data/mod");
    commit_all();
  }
  commit_all();
  CHECK_THAT(refusal("diff game.tare --against HEAD"), Contains("`data/mod` is a submodule"));
}

TEST_CASE("what goes wrong with git is put plainly") {
  const ScratchFolder folder;
  const ScopedVariable ceiling("GIT_CEILING_DIRECTORIES", fs::current_path().parent_path().c_str());
  write_file("game.tare", kUnits);
  write_file("other.tare", "let a = 1\n");
  CHECK_THAT(refusal("diff other.tare --against HEAD"),
             Contains("`other.tare` is not in a git repository"));
  commit_all();
  write_units("");
  CHECK_THAT(refusal("diff game.tare --against HEAD"), Contains("`old.csv` is not in `HEAD`"));
  for (const std::string name : {"v9", "--output=made", "HEAD; touch made", "HEAD:other.tare"}) {
    CHECK_THAT(refusal("diff other.tare '--against=" + name + "'"),
               Contains("git knows no commit, branch or tag called `" + name + "`"));
  }
  CHECK_FALSE(fs::exists("made"));
  const ScopedVariable path("PATH", fs::current_path().c_str());
  CHECK_THAT(refusal("diff other.tare --against HEAD"), Contains("needs the `git` program"));
}

TEST_CASE("a comparison needs exactly two versions") {
  const ScratchFolder folder;
  CHECK_THAT(refusal("diff a.tare"), Contains("there is nothing to compare `a.tare` with"));
  CHECK_THAT(refusal("diff a.tare b.tare c.tare"), Contains("at most two rule files"));
  CHECK_THAT(refusal("diff a.tare b.tare --against HEAD"), Contains("two old versions"));
  CHECK_THAT(refusal("diff a.csv b.csv"), Contains("`a.csv` is a data file"));
  CHECK_THAT(refusal("diff a.tare b.tare --large 25"), Contains("as in `--large 25%`"));
  CHECK_THAT(refusal("diff a.tare b.tare --why x"), Contains("add `--format markdown`"));
}

}  // namespace
}  // namespace tare::test
