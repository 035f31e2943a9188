// What `tare init` works out from a file, and that its rules run and read the right values.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/starter.h"
#include "runtime/tables/sample.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;

struct Case {
  std::string what;
  std::string data;
  std::vector<std::string> lines;  // parts of the rule file
  std::string formula;
  std::string json;
  std::string file = "t.csv";
};

void try_case(const Case& one) {
  INFO(one.what);
  const ScratchFolder folder;
  write_file(one.file, one.data);
  const Outcome made = run_tare({"init", one.file, "-o", "t.tare"});
  INFO(made.err);
  REQUIRE(made.status == 0);
  for (const std::string& line : one.lines) CHECK_THAT(read_file("t.tare"), Contains(line));
  CHECK(run_line("run t.tare").status == 0);
  CHECK(run_tare({"eval", "t.tare", one.formula, "--format", "json"}).out == one.json + '\n');
}

TEST_CASE("init makes readable names") {
  const std::vector<std::pair<std::string, std::string>> names = {
      {"Gold Cost (max)", "gold_cost_max"},
      {"unitBalanceID", "unit_balance_id"},
      {"HPRegen", "hp_regen"},
      {"AoE", "aoe"},
      {"Цена Карты", "цена_карты"},
      {"for", "for_column"},
      {"2nd hit", "column_2nd_hit"},
      {"!", "column"},
      {"hp regen", "hp_regen_2"}};
  std::set<std::string> taken;
  for (const auto& [header, name] : names) CHECK(init::claim_name(header, "column", taken) == name);
}

TEST_CASE("init works out layouts, types and keys") {
  const std::vector<Case> cases = {
      {"types",
       "Name,HP,Crit,Flies,Hit,Wait,Tags\na,10,5%,yes,2d6,1.5 s,x;y\nb,,0,no,7,2s,\n",
       {"key name\n", "hp: number?\n", "crit: percent\n", "flies: bool\n", "hit: dice\n",
        "wait: s\n", "tags: list of text\n", "median(t.hp)"},
       "sum(t.wait)",
       "3.5"},
      {"codes",
       "a,b,c,d\n007,1E5,9007199254740993,None\n7,2,1,x\n",
       {"key a ", "b: text ", "c: text ", "d: text\n"},
       "t[\"007\"].c",
       "\"9007199254740993\""},
      {"few values",
       "id,side\n1,a\n2,b\n3,a\n4,a\n5,b\n6,a\n7,a\n8,b\n",
       {"key id: int\n", "side: one of [\"a\", \"b\"]\n"},
       "t[2].side",
       "\"b\""},
      {"placeholders",
       "id,hp,note\na,-,n/a\nb,4,x\n",
       {"(missing: [\"-\"])"},
       "t[\"a\"].note",
       "\"n/a\""},
      {"an odd cell",
       "id,hp\na,1\nb,2\nc,lots\n",
       {"hp: text  # text, because `lots` is not a number"},
       "count(t)",
       "3"},
      {"titles and totals",
       "Units,,\n,,\nname,hp,cost\na,1,2\nb,3,4\nTotal,4,6\n",
       {"where name not in [\"Total\"]"},
       "sum(t.hp)",
       "4"},
      {"the total of one row",
       "name,hp\na,1\nTotal,1\n",
       {"row 3 is taken for totals"},
       "count(t)",
       "1"},
      {"totals under numbers",
       "level,xp\n1,10\n2,20\nSum,30\n",
       {"cells: \"A1:B3\""},
       "sum(t.xp)",
       "30"},
      {"an average without a key",
       "no,card,cost,gain\n1,a,2,1\n2,b,4,1\n,Average per turn,3,\n",
       {"key no: int\n", "where card not in"},
       "sum(t.cost)",
       "6"},
      {"two header rows",
       "name,Attack,,Guard,\n,min,max,min,max\na,1,2,3,4\nb,5,6,7,8\n",
       {"header: 1..2", "attack_min: number\n"},
       "sum(t.guard_max)",
       "12"},
      {"a row of types", "name,hp\nstring,int\na,1\nb,2\n", {"skip: 1"}, "sum(t.hp)", "3"},
      {"comments",
       "##var,id,hp\n##,the id,health\n,1,5\n,2,6\n",
       {"comment: \"##\""},
       "sum(t.hp)",
       "11"},
      {"rows that look like comments",
       "setting,value\ngold,100\n# of waves,20\n# of lives,3\nspeed,2\n",
       {"`comment:` leaves out 2 rows, starting with row 3 (`# of waves`)"},
       "count(t)",
       "2"},
      {"a field of two shapes",
       R"([{"id": "a", "hp": 1, "hit": 2}, {"id": "b", "hp": 2, "hit": [3, 4]}])",
       {"no column reads `hit`, where some records have a single value"},
       "sum(t.hp)",
       "3",
       "t.json"},
      {"no header",
       "a,5,2\nb,3,4\nc,5,6\n",
       {"(header: none)", "(from: 2)"},
       "sum(t.column_b)",
       "13"},
      {"a title but no header",
       "Units,,\n1,1,1\n2,5,3\n3,4,7\nTotal,10,11\n",
       {"header: none, skip: 1"},
       "sum(t.column_b)",
       "10"},
      {"awkward headers",
       "t,in,hp,hp,\"a{\"\"}\"\nx,1,2,3,4\n",
       {"key t_name", "hp_2: number (from: 4)"},
       "sum(t.in_column) + sum(t.hp_2) + sum(t.a)",
       "8"},
      {"a pair as the key",
       "unit,level,hp\na,x,1\na,y,2\nb,x,3\n",
       {"key unit\n", "key level\n"},
       "t[\"a\", \"y\"].hp",
       "2"},
      {"decimal commas",
       "id;hp\na;1,5\nb;1.000\nc;2,5\nd;0,25\n",
       {"\"t.csv\" {"},
       "sum(t.hp)",
       "1004.25"},
      {"an unsure mark", "id;hp\na;1,250\n", {"`decimal: \",\"` is a guess"}, "sum(t.hp)", "1.25"},
      {"JSON",
       R"({"few": [{"a": 1}], "all": [{"id": "a", "cost": {"gold": 2}}, {"id": "b", "cost": {"gold": 3}}]})",
       {"path: \"all\"", "can read `few` instead"},
       "sum(t.cost_gold)",
       "5",
       "t.json"},
  };
  for (const Case& one : cases) try_case(one);
}

TEST_CASE("init allows for rows beyond those that it sampled") {
  std::string data = "id,hp,cost,side,speed\n";
  for (size_t row = 0; row < init::kSampledRows; ++row)
    data += fmt::format("u{},1,2,s{},3\n", row, row % 2);
  try_case({"late surprises",
            data + "u0,,free,other,3\n",
            {"the table has no key", "hp: number?\n", "cost: text  # text, because", "side: text\n",
             "speed: number\n"},
            "count(t)",
            std::to_string(init::kSampledRows + 1)});
}

TEST_CASE("init holds only the fields that each record has, and leaves out names that are data") {
  const ScratchFolder folder;
  std::string records;
  for (int row = 0; row < 3000; ++row) {
    records += fmt::format(R"({{"id": "u{0}", "own_{0}": 1, "{1}": 2}})", row,
                           row < 2990 ? "hp" : "late") +
               "\n";
  }
  write_file("t.jsonl", records);
  const std::vector<io::FoundTable> found = io::sample_file("t.jsonl", {}, init::kSampledRows);
  CHECK(found.front().cells.rows.back().size() == 2);
  const Outcome outcome = run_line("init t.jsonl");
  CHECK_THAT(outcome.out, Contains("key id") && Contains("hp: number?") &&
                              Contains("late: number?") && !Contains("own_") &&
                              Contains("too many different fields"));
}

TEST_CASE("init leaves out closing totals that do not add up") {
  const ScratchFolder folder;
  write_file("t.json",
             R"([{"id": "a", "hp": 1}, {"id": "b", "hp": 2}, {"id": "Total", "hp": 99}])");
  write_file("t.csv", "id,hp\na,1\nb,2\nSubtotal,3\nc,3\nd,1\nSubtotal,4\nTotal,99\n");
  for (const std::string data : {"t.json", "t.csv"}) {
    CHECK_THAT(run_line("init " + data).out, Contains("where id not in") && Contains("hp: number"));
  }
}

TEST_CASE("init names the data from the rule file's folder, and replaces nothing") {
  const ScratchFolder folder;
  write_file("data/My Units.csv", "id,hp\na,1\n");
  write_file("rules/old.tare", "let a = 1\n");
  CHECK(run_line("init 'data/My Units.csv' -o rules/new.tare").status == 0);
  CHECK_THAT(read_file("rules/new.tare"), Contains("table my_units from \"../data/My Units.csv\""));
  write_file("empty.csv", "\n");
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"init 'data/My Units.csv' -o rules/old.tare", "`rules/old.tare` already exists"},
      {"init 'data/My Units.csv' --name in", "`in` cannot be the name of a table"},
      {"init empty.csv -o none.tare", "`empty.csv` has no table to read"},
      {"init -", "`tare init` cannot read standard input"}};
  for (const auto& [line, message] : refusals) {
    const Outcome outcome = run_line(line);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, Contains(message));
  }
  CHECK(read_file("rules/old.tare") == "let a = 1\n");
  CHECK_FALSE(fs::exists("none.tare"));
}

TEST_CASE("`init --example` copies out an example that runs, and replaces nothing") {
  const ScratchFolder folder;
  CHECK(run_line("init --example warcraft").status == 0);
  CHECK(read_file("warcraft/units.csv") ==
        read_file(project_root() / "examples/warcraft/units.csv"));
  CHECK(run_line("run warcraft/balance.tare").status == 0);
  CHECK(run_line("run warcraft/game_files.tare").status == 0);

  write_file("mine/units.csv", "my own");
  CHECK_THAT(run_line("init --example warcraft -o mine").err,
             Contains("`mine/units.csv` already exists"));
  CHECK(read_file("mine/units.csv") == "my own");
  CHECK(!fs::exists("mine/balance.tare"));

  CHECK_THAT(run_line("init --example warcaft").err, Contains("did you mean `warcraft`?"));
  CHECK(run_line("init units.csv --example warcraft").status == 2);
}

}  // namespace
}  // namespace tare::test
