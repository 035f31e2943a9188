// How tables and check results are laid out, given the results themselves.
#include <catch2/catch.hpp>
#include <limits>

#include "tools/command/output/check_report.h"
#include "tools/command/output/json_line.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

using Catch::Contains;

ResultTable army() {
  return {.name = "units",
          .columns = {{.name = "id", .key = true},
                      {.name = "cost", .format = {.measure = "gold"}, .numeric = true},
                      {.name = "crit", .format = {.percent = true}, .numeric = true},
                      {.name = "note"}},
          .rows = {{std::string("剣士"), 135.0, 0.125, std::string("a\x1b[2J")},
                   {std::string("größe"), 7.5, Missing{}, std::string()}},
          .total_rows = 1202};
}

std::string column_of(const std::vector<double>& numbers, const Format& format = {}) {
  ResultTable table{.columns = {{.name = "x", .format = format, .numeric = true}}};
  for (const double number : numbers) table.rows.push_back({number});
  const std::string text = table_text(table, Style{});
  return text.substr(text.find("─\n") + std::string_view("─\n").size());
}

std::vector<CheckResult> results() {
  const CheckFailure titan{.key = "titan",
                           .row_name = "The <Titan>",
                           .place = "units.csv:7",
                           .else_text = "too \"big\"\a",
                           .operands = {{"u.hp", "800 hp"}}};
  const CheckFailure budget{.operands = {{"income", "3"}, {"cost", "4"}}};
  return {{.name = "a & b",
           .has_rows = true,
           .status = CheckStatus::Failed,
           .rows = 9,
           .failed = 3,
           .waived = 2,
           .skipped = 1,
           .failures = {titan}},
          {.name = "economy",
           .warn = true,
           .status = CheckStatus::Failed,
           .rows = 1,
           .failed = 1,
           .failures = {budget}},
          {.name = "fine", .has_rows = true, .rows = 1},
          {.name = "idle", .has_rows = true, .status = CheckStatus::Empty}};
}

}  // namespace

TEST_CASE("a table lines up by display width, with measures in its header") {
  CHECK(table_text(army(), Style{}) ==
        "units (1,202 rows)\n"
        "id       cost   crit  note\n"
        "       (gold)\n"
        "─────  ──────  ─────  ────────\n"
        "剣士    135.0  12.5%  a\\x1b[2J\n"
        "größe     7.5      -\n"
        "and 1,200 more rows\n");
}

TEST_CASE("a table wider than the terminal comes in parts that each have the key") {
  CHECK_THAT(table_text(army(), {.width = 20}),
             Contains("größe     7.5      -\n\nid     note\n─────  ────────\n剣士   a"));
  CHECK(table_text(army(), {.width = 30}) == table_text(army(), Style{}));
}

TEST_CASE("the numbers of a column share their decimals") {
  CHECK(column_of({1, 20}) == " 1\n20\n");
  CHECK(column_of({1.35, 1.6}) == "1.35\n1.60\n");
  CHECK(column_of({100.0 / 11, 100.0 / 3}) == " 9.0909\n33.3333\n");
  CHECK(column_of({1e6, 0.002}) == "1000000.000\n      0.002\n");
  CHECK(column_of({134.99999999999997, 0}) == "135\n  0\n");
  CHECK(column_of({-0.5, std::numeric_limits<double>::infinity(), 1e25}) ==
        "      -0.5\n       inf\n1.00000e25\n");
  CHECK(column_of({1.26, 3}, {.decimals = 1}) == "1.3\n3.0\n");
}

TEST_CASE("checks as text") {
  CHECK(checks_text(results(), Style{}) ==
        "FAIL   a & b (3 of 9 rows failed, 2 waived, 1 skipped for a missing value)\n"
        "       titan (The <Titan>) at units.csv:7: too \"big\"\\x07\n"
        "         u.hp = 800 hp\n"
        "       and 2 more failures; `tare check --limit 3` lists them all\n"
        "WARN   economy\n"
        "       income = 3, cost = 4\n"
        "ok     fine (1 row)\n"
        "EMPTY  idle (0 rows)\n"
        "\n"
        "4 checks: 1 passed, 1 failed, 1 warned, 1 had nothing to test\n");
}

TEST_CASE("checks as JUnit keep a designer's text as text, and a warning is no failure") {
  CHECK(checks_junit(results(), "x\xEF\xBF\xBF.tare") == R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="x\uffff.tare" tests="4" failures="1" errors="0" skipped="1">
    <testcase name="a &amp; b" classname="x\uffff.tare">
      <failure message="3 of 9 rows failed, 2 waived, 1 skipped for a missing value">titan (The &lt;Titan&gt;) at units.csv:7: too &quot;big&quot;\x07
  u.hp = 800 hp
and 2 more failures; `tare check --limit 3` lists them all
</failure>
    </testcase>
    <testcase name="economy" classname="x\uffff.tare">
      <system-out>warning: failed
income = 3, cost = 4
</system-out>
    </testcase>
    <testcase name="fine" classname="x\uffff.tare"/>
    <testcase name="idle" classname="x\uffff.tare">
      <skipped message="nothing to test"/>
    </testcase>
  </testsuite>
</testsuites>
)");
}

TEST_CASE("checks as JSON") {
  std::string json = json_line(records::checks_record(results()));
  std::erase(json, ' ');
  CHECK_THAT(json,
             Catch::StartsWith(R"({"checks":[{"name":"a&b","level":"check","status":"failed",)"
                               R"("rows":9,"failed":3,"waived":2,"skipped":1,"failures":)"
                               R"([{"key":"titan","message":"too\"big\"\u0007"}]},)"));
  CHECK_THAT(json, Contains(R"("level":"warn")") && Contains(R"("message":"income=3,cost=4")") &&
                       Contains(R"("status":"passed")") && Contains(R"("status":"empty")"));
}

}  // namespace tare::cli
