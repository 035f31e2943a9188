// Export to workbooks and Markdown. Workbooks are checked by reading them back.
#include <zip.h>

#include <catch2/catch.hpp>
#include <memory>
#include <string>

#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;

// The column `failed checks` of the workbook made of table `t`.
std::string marks_of(const std::string& rules) {
  write_file("a.tare", rules);
  write_file("back.tare", R"(table t from "t.xlsx" { id: text, failed_checks: text })");
  const Outcome exported = run_line("export a.tare t -o t.xlsx");
  INFO(exported.err);
  REQUIRE(exported.status == 0);
  const Outcome read = run_line(
      R"(eval back.tare '["{r.id}: {r.failed_checks}" for r in t where r.failed_checks != ""]')");
  return read.out + read.err;
}

std::string workbook_part(const char* path, const char* name) {
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(path, ZIP_RDONLY, nullptr),
                                                               zip_discard);
  REQUIRE(archive);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive.get(), name, 0),
                                                                zip_fclose);
  REQUIRE(file);
  std::string xml(100'000, '\0');
  xml.resize(zip_fread(file.get(), xml.data(), xml.size()));
  return xml;
}

TEST_CASE("--all writes every table and param") {
  const ScratchFolder folder;
  write_file("a.tare", R"(measure gold
param rate: gold = 2
param share = 15%
table params for n in 1..2 { price = n * rate, third = n / 3 }
table a_table_whose_name_is_too_long_for_a_sheet for n in 1..0 {}
table a_table_whose_name_is_too_long_as_well for n in [0.1 + 0.7] {}
)");
  CHECK(run_line("export a.tare --all --set rate=3").out == R"({"params": {
  "rate": 3,
  "share": 0.15
}, "tables": {"params": [
  {"n": 1, "price": 3, "third": 0.3333333333333333},
  {"n": 2, "price": 6, "third": 0.6666666666666666}
], "a_table_whose_name_is_too_long_for_a_sheet": [], "a_table_whose_name_is_too_long_as_well": [
  {"n": 0.8}
]}}
)");
  CHECK(run_line("export a.tare --all -o all.xlsx").err ==
        "wrote 3 tables and 2 params to all.xlsx\n");
  write_file("back.tare", R"(table t from "all.xlsx" (sheet: "params") { third: number }
table u from "all.xlsx" (sheet: "a_table_whose_name_is_too_lon 2") { n: number }
table p from "all.xlsx" (sheet: "params 2") { name: text, value: number, measure: text })");
  CHECK(run_line("eval back.tare 'sum(t.third)' u.n p.name p.value p.measure").out ==
        "1\n[0.8]\n[\"rate\", \"share\"]\n[2, 0.15]\n[\"gold\", \"\"]\n");
  CHECK_THAT(run_line("export a.tare --all -o all.csv").err,
             Contains("only JSON and workbooks can hold many tables"));
  CHECK_THAT(run_line("export a.tare params --all").err,
             Contains("`--all` cannot go with the name of a table"));
}

TEST_CASE("Markdown lines up, names measures and holds no markup") {
  const ScratchFolder folder;
  write_file("t.csv",
             "id,cost,hit_rate\n*a*|<b>,1200,0.125\n\"弓\n_x_\",,-0.005\nwww.a@b,-inf,0\n");
  write_file("a.tare", R"(measure gold
table t from "t.csv" { key id, cost: gold?, hit_rate: percent })");
  CHECK(run_line("export a.tare t -o t.md").status == 0);
  CHECK(read_file("t.md") == R"(| id           | cost (gold) | hit_rate |
| ------------ | ----------: | -------: |
| \*a\*\|\<b\> |        1200 |    12.5% |
| 弓<br>\_x\_  |             |    -0.5% |
| www\.a\@b    |        -inf |       0% |
)");
}

TEST_CASE("a workbook reads back as the table that it was made of") {
  const ScratchFolder folder;
  write_file("t.csv",
             "id,x,share,flag,roll,tags,sizes\n"
             "=1+1,33.333333333333336,150%,yes,2d6+3,a;b,1.125;2\n"
             "007,9007199254740991,0.125,no,d4,\"[\"\"a;b\"\"]\",1.125\n"
             "_x0041_<&>,-inf,inf,,7,,\n"
             "\"two\nlines\x01\",,-3%,no,d4,<r>é</r>,3\n"
             "''=1,1.7976931348623157e308,0,no,d4,TRUE,3\n");
  write_file("a.tare", R"(table a_name_that_is_too_long_for_any_sheet from "t.csv" {
  key id, x: number?, share: percent, flag: bool?, roll: dice, tags: list of text
  sizes: list of number
})");
  const std::string table = "a_name_that_is_too_long_for_any_sheet";
  const std::string command = "export a.tare " + table;
  REQUIRE(run_line(command + " -o t.xlsx").err == "wrote 5 rows to t.xlsx\n");
  const Outcome read = run_line(command + " --format json --data " + table + "=t.xlsx");
  CHECK(read.err.empty());
  CHECK(read.out == run_line(command + " --format json").out);
  CHECK(run_line(command + " --format xlsx").out == read_file("t.xlsx"));
}

TEST_CASE("a workbook marks every failing row that is not excused") {
  const ScratchFolder folder;
  CHECK(marks_of(R"(table t for id in 1..5 { hp = id * 10 }
table other for n in 1..5 { m = n }
check "weak" for r in t where r.id > 1: r.hp < 30 except "4" because "a boss"
warn "odd" for r in t: mod(r.id, 2) == 0
check "elsewhere" for o in other: o.m < 0
check "no rows": false)") ==
        R"x(["1: odd (warning)", "3: weak; odd (warning)", "5: weak; odd (warning)"])x"
        "\n");
  CHECK(marks_of(R"(table t for id in 1..4 { hp = id }
check "gap" for a in t for b in t: a.hp - b.hp < 3)") == "[\"1: gap\", \"4: gap\"]\n");
  CHECK_THAT(marks_of(R"(table t for id in 1..20000 { hp = id }
check "few" for r in t: r.hp > 25 and r.hp < 20000)"),
             Contains(R"("25: few", "20000: few"])"));
}

TEST_CASE("what a sheet cannot hold is an error, and the old file stays") {
  const ScratchFolder folder;
  write_file("t.csv", "id\nshort\n" + std::string(32'768, 'a') + "\n");
  write_file("a.tare", R"(table t from "t.csv" { id: text }
table many for n in 1..1048576 { m = n })");
  write_file("t.xlsx", "kept");
  CHECK_THAT(run_line("export a.tare t -o t.xlsx").err,
             Contains("`id` in row 2 of `t` is longer than the 32,767 characters"));
  CHECK_THAT(run_line("export a.tare many --columns n -o t.xlsx").err,
             Contains("`many` has more rows than the 1,048,575 that a sheet can hold"));
  CHECK(read_file("t.xlsx") == "kept");
}

TEST_CASE("a workbook's defined names quote the sheet's") {
  const ScratchFolder folder;
  for (const std::string name : {"c1_units", "r2", "rc", "ab12", "units"}) {
    write_file("a.tare", "table " + name + " for n in 1..2 { m = n }");
    REQUIRE(run_line("export a.tare " + name + " -o t.xlsx").status == 0);
    CHECK_THAT(workbook_part("t.xlsx", "xl/workbook.xml"),
               Contains("<sheet name=\"" + name + '"') && Contains(">'" + name + "'!$A$1:$B$3<") &&
                   Contains(">'" + name + "'!$1:$1<"));
  }
}

TEST_CASE("a workbook shows no false 0 or 100%") {
  const ScratchFolder folder;
  write_file("a.tare", R"(table t for n in 1..4 {
  ko: percent (decimals: 1) = [0.5, 1 - 0.5 ^ 12, 0.0000123, 1e-13][n]
  size = [2e11, 0.0000021, 1e-13, 0][n]
})");
  REQUIRE(run_line("export a.tare t -o t.xlsx").status == 0);
  CHECK_THAT(workbook_part("t.xlsx", "xl/styles.xml"),
             Contains("\"0.0%\"") && Contains("\"0.0000%\"") && Contains("\"0.0000000\""));
  const std::string cells = workbook_part("t.xlsx", "xl/worksheets/sheet1.xml");
  CHECK_THAT(cells, Contains("<c r=\"B5\"><v>1E-13<", Catch::CaseSensitive::No) &&
                        Contains("<c r=\"C4\"><v>1E-13<", Catch::CaseSensitive::No));
  const auto style = [&](const std::string& cell) { return cells.substr(cells.find(cell) + 4, 7); };
  CHECK(style("\"B2\"") != style("\"B3\""));
}

}  // namespace
}  // namespace tare::test
