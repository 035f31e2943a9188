// How each type reads its cells, and what is said about those that it cannot.
#include <catch2/catch.hpp>

#include "fixtures.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "runtime/tables/write_table.h"

namespace tare::test {
namespace {

// One cell of the column `x`, in a file that a comma cannot split.
std::string read_cell(TableSpec spec, const std::string& cell) {
  spec.options.separator = '\t';
  const std::string text = read_csv(spec, "x\tother\n" + cell + "\t1\n");
  return text.starts_with("t.csv:2: ") ? text.substr(9) : text.substr(1, text.size() - 2);
}

struct CellCase {
  std::string type;
  std::string cell;
  std::string expected;
};

TEST_CASE("a cell is read as its declared type") {
  const std::vector<CellCase> cases = {
      {"number", "1234.5", "1234.5"},
      {"number", "1.2E+3", "1200"},
      {"number", "+5", "5"},
      {"number", "−5", "-5"},
      {"number", "-0", "0"},
      {"number", ".5", "0.5"},
      {"number", "0,125", "0.125"},
      {"number", "1,234.5", "1234.5"},
      {"number", "1 234,5", "1234.5"},
      {"number", "1\u202f234\u202f567", "1234567"},
      {"number", "1.234,5", "1234.5"},
      {"number", "1.234.567", "1234567"},
      {"number", "1'234.5", "1234.5"},
      {"number", "7%", "0.07"},
      {"number", "1/8", "0.125"},
      {"number", "-Inf", "\"-inf\""},
      {"number", "\u00a0 12 ", "12"},
      {"number", "\" 12 \"", "12"},
      {"number", "0.33333333333333331", "0.3333333333333333"},
      {"number", "12o", "`x` needs a number, not `12o`"},
      {"number", "NaN", "`x` needs a number, not `NaN`"},
      {"number", "0x10", "`x` needs a number, not `0x10`"},
      {"number", "1.2.3", "`x` needs a number, not `1.2.3`"},
      {"number", "12 34", "`x` needs a number, not `12 34`"},
      {"number", "0/0", "`x` needs a number, not `0/0`"},
      {"number", "3-7", "`x` needs a number, not `3-7`"},
      {"number", "-", "`x` needs a number, not `-`"},
      {"number", ".", "`x` needs a number, not `.`"},
      {"number", "1.0000e999", "`x` has `1.0000e999`, which is too large for a number"},
      {"number", "", "`x` needs a number, but this cell is blank"},
      {"number?", " ", "null"},
      {"int", "110.00000000000001", "110"},
      {"int", "3.0", "3"},
      {"int", "-9007199254740992", "-9007199254740992"},
      {"int", "9007199254740993",
       "`x` has `9007199254740993`, which is too large to be held exactly"},
      {"int", "1e16", "`x` has `1e16`, which is too large to be held exactly"},
      {"int", "2.5", "`x` needs a whole number, not `2.5`"},
      {"percent", "15 %", "0.15"},
      {"percent", "250%", "2.5"},
      {"percent", "-1", "-1"},
      {"percent", "15", "`x` is a percentage, and `15` could mean 15% or 15 times the whole"},
      {"bool", "TRUE", "true"},
      {"bool", "Y", "true"},
      {"bool", "1", "true"},
      {"bool", "No", "false"},
      {"bool", "0", "false"},
      {"bool", "2", "`x` needs `true` or `false`, not `2`"},
      {"dice", "2d6+3", "\"2d6+3\""},
      {"dice", "2D6 - 1", "\"2d6-1\""},
      {"dice", "d20", "\"1d20\""},
      {"dice", "7", "\"7\""},
      {"dice", "10000d1000000", "\"10000d1000000\""},
      {"dice", "10001d6", "`x` has `10001d6`, which cannot be rolled"},
      {"dice", "1d1000001", "`x` has `1d1000001`, which cannot be rolled"},
      {"dice", "2d0", "`x` has `2d0`, which cannot be rolled"},
      {"dice", "2d6+", "`x` needs dice, not `2d6+`"},
      {"dice", "1 + d4 + 2d6 - 0.5", "\"2d6+1d4+0.5\""},
      {"dice", "10 - 1d4", "\"-1d4+10\""},
      {"dice", "4D6 KH3", "\"4d6kh3\""},
      {"dice", "3d6!-1", "\"3d6!-1\""},
      {"dice", "2d6kh3", "`x` needs dice, not `2d6kh3`"},
      {"dice", "1d1!", "`x` needs dice, not `1d1!`"},
      {"dice", "2d6 1d4", "`x` needs dice, not `2d6 1d4`"},
      {"dice", "6000d6+6000d8", "`x` has `6000d6+6000d8`, which cannot be rolled"},
      {"choice", "COMMON", "\"common\""},
      {"choice", "épique", "\"Épique\""},
      {"choice", "rare", "`x` needs `common` or `Épique`, not `rare`"},
      {"text", "007", "\"007\""},
      {"text", "", "\"\""},
      {"text?", "", "null"},
      {"text", "'=1+1", "\"=1+1\""},
      {"text", "'tis", "\"'tis\""},
      {"text", "6\" gun", R"("6\" gun")"},
      {"text", "\"Big\" Joe", R"("\"Big\" Joe")"},
      {"list of text", "a; b|c,", R"(["a", "b", "c"])"},
      {"list of text", R"(["a, b", "c"])", R"(["a, b", "c"])"},
      {"list of text", "[boss]", R"(["[boss]"])"},
      {"list of text", "", "[]"},
      {"list of number", "1,2,3", "[1, 2, 3]"},
      {"list of number", "1,2", "[1, 2]"},
      {"list of number", "[1.5, 2]", "[1.5, 2]"},
      {"list of number", "1;;2", "`x` has a blank item in the list `1;;2`"},
      {"list of number", "100 200 400",
       "`x` has the list `100 200 400`, where a space could be inside a number or between two"},
      {"list of number", "1 000", "[1000]"},
      {"list of number", "1 500; 2 500", "[1500, 2500]"},
      {"list of int", "1;two", "`x` needs a whole number, not `two`"},
      {"list of dice", "d6|2d4+1", R"(["1d6", "2d4+1"])"},
  };
  for (const auto& [type, cell, expected] : cases) {
    CAPTURE(type, cell);
    CHECK(read_cell(declare("x: " + type), cell) == expected);
  }
}

TEST_CASE("a number is scaled, held to its range, and turned to base measures") {
  TableSpec spec = declare("x: number");
  ColumnSpec& column = spec.columns[0];
  column.measure = "ms";
  column.size = {1, 1000};
  column.range = Interval{0, 500};
  column.fallback = 100.0;
  const Scratch scratch;
  put_file("t.csv", "x,other\n250,a\n500 ms,b\n,c\n");
  Workers workers(1);
  const TableData data = read_table_file(spec, "t.csv", {}, workers);
  const std::span<const double> seconds = data.columns[0].numbers.span();
  CHECK(std::vector(seconds.begin(), seconds.end()) == std::vector{0.25, 0.5, 0.1});
  CHECK(data.files == std::vector<std::string>{"t.csv"});
  CHECK(read_cell(spec, "501") == "`x` must be between 0 and 500 ms, but `501` is not");
  CHECK(read_cell(spec, "2 s") == "`x` needs a number, not `2 s`");

  spec = declare("x: percent");
  spec.columns[0].scale = 0.01;
  spec.columns[0].range = Interval{0, 2};
  CHECK(read_cell(spec, "150") == "1.5");
  CHECK(read_cell(spec, "201") == "`x` must be between 0% and 200%, but `201` is not");
  CHECK(read_cell(spec, "15%") == "`x` has a `scale:`, so it needs a bare number, not `15%`");
}

TEST_CASE("one decimal mark holds for the whole file") {
  const TableSpec spec = declare("a: number, b: number");
  CHECK(read_csv(spec, "a;b\n1.250;1,5\n3;0,5\n") == "[1250, 3] [1.5, 0.5]");
  CHECK(read_csv(spec, "a;b\n1.250;1.5\n") == "[1.25] [1.5]");
  CHECK(read_csv(spec, "a\tb\n1.250\t1,5\n3\t0,5\n") == "[1250, 3] [1.5, 0.5]");
  CHECK(read_csv(spec, "a,b\n\"1,250\",1.250\n") == "[1250] [1.25]");
  CHECK(read_csv(spec, "a,b\n\"1,250\",\"0,5\"\n3,\"1,5\"\n") == "[1.25, 3] [0.5, 1.5]");
  CHECK(read_csv(spec, "a;b\n1,250;2,500\n") ==
        "t.csv:2: `a` has `1,250`, and no number in this file shows whether its decimal mark is a "
        "point or a comma");
  CHECK(read_csv(declare("a: number", {.decimal = ','}), "a;b\n1,250;1.5\n") == "[1.25]");
  CHECK(read_csv(spec, "a,b\n\"1,5\",2.5\n3.5,1\n") ==
        "t.csv:2: `a` has `1,5`, but this file's numbers have a decimal point");

  const TableSpec lists = declare("a: list of number, b: number");
  CHECK(read_csv(lists, "a;b\n1,5|2,5;0,5\n") == "[[1.5, 2.5]] [0.5]");
  CHECK(read_csv(lists, "a;b\n1,5;0.5\n") == "[[1, 5]] [0.5]");
  CHECK_THAT(read_csv(lists, "a;b\n1,5|2,5;1\n"), Catch::Contains("decimal mark"));
}

TEST_CASE("a comma that may be inside a number never splits a list") {
  const TableSpec spec = declare("a: list of number, b: number");
  const auto read = [&](const std::string& list, const std::string& other = "0.5") {
    return read_csv(spec, "a\tb\n" + list + '\t' + other + '\n');
  };
  for (const std::string list :
       {"1,000", "1,000,000", "1,200;2,500", "1,200, 2,500", "0,05", "1,5|2", "1, 2,5"}) {
    CHECK(read(list) == "t.csv:2: `a` has the list `" + list +
                            "`, where a comma could be inside a number or between two");
  }
  CHECK_THAT(read("1,5, 2,5", "0,5"), Catch::Contains("a comma could be inside"));
  CHECK(read("1,0,200,") == "[[1, 0, 200]] [0.5]");
  CHECK(read("01,02") == "[[1, 2]] [0.5]");
  CHECK(read("1, 2; 3") == "[[1, 2, 3]] [0.5]");
  CHECK(read("1,5", "0,5") == "[[1.5]] [0.5]");
  CHECK(read("[1,5]", "0,5") == "[[1, 5]] [0.5]");
  CHECK(read("[1,5; 2]", "0,5") == "[[1.5, 2]] [0.5]");
  CHECK(first_error(spec, "a,b\n\"1,5;2,5\",1\n").help ==
        "put `;` between the items and no comma in a number, as in `1000; 2.5`; decimal commas "
        "need `(decimal: \",\")` after the file's name");
}

TEST_CASE("the help names the option that settles a cell") {
  CHECK(
      first_error(declare("x: percent"), "x\n15\n").help ==
      "write it with a percent sign, as in `15%`, or give `x` the option `(scale: 1%)` if all its "
      "cells leave the sign out");
  CHECK(
      first_error(declare("x: number"), "x\nN/A\n").help ==
      "if `N/A` means that there is no value, add `(missing: [\"N/A\"])` after the file's name and "
      "put `?` after the type of `x`");
  CHECK(first_error(declare("x: number"), "x;y\n1,250;1\n").help ==
        "add `(decimal: \".\")` or `(decimal: \",\")` after the file's name");
  for (const std::string cell : {"(12.5)", "12.5-"}) {
    CHECK(first_error(declare("x: number"), "x\n" + cell).help ==
          "if it is below zero, write it as `-12.5`");
  }
  CHECK(first_error(declare("x: int"), "x\n１２").help ==
        "type it again with narrow digits, as in `12`");
  CHECK(first_error(declare("x: number"), "x\n#DIV/0!").message ==
        "`x` has the spreadsheet error `#DIV/0!`");
  CHECK(first_error(declare("x"), std::string("x\nsome long text and a zero\0", 28)).notes ==
        std::vector<std::string>{"line 2 has a zero byte, which is no letter"});
  CHECK(first_error(declare("x", {.format = "jsonl"}), "[\n{\"x\": 1}\n]").help ==
        "each record must end on its own line; a file whose records take several lines needs "
        "`(format: \"json\")`");
  CHECK(first_error(declare("x: choice"), "x\ncomon\n").help == "did you mean `common`?");
  CHECK(first_error(declare("armor"), "id,armour\n").help ==
        "did you mean `armour`? Then give `armor` the option `(from: \"armour\")`");
  CHECK(first_error(declare("key id"), "id\na\na\n").notes ==
        std::vector<std::string>{"the first is at t.csv:2"});
}

TEST_CASE("a blank reference is never the empty text") {
  TableSpec spec = declare("x");
  spec.columns[0].reference = true;
  CHECK(read_cell(spec, "") == "`x` needs the key of a row, but this cell is blank");
}

TEST_CASE("a format may supply typed cells and name their places") {
  using io::CellType;
  io::Sheet sheet;
  sheet.place = [](std::optional<size_t> row, std::optional<size_t> column) {
    return io::Place{"Units!" + io::column_letters(column.value_or(0)) +
                     std::to_string(row.value_or(0) + 1)};
  };
  sheet.rows = {{{"hp"}, {"crit"}},
                {{"1.25", CellType::Number, 1.25}, {"150%", CellType::Percentage, 1.5}}};
  const TableSpec spec = declare("hp: number, crit: percent");
  Workers workers(1);
  const auto read = [&] {
    return io::TableBuilder::read(spec, io::rows_of_sheet(sheet, spec, {}), {})->finish(workers);
  };
  CHECK(outcome(spec, read) == "[1.25] [1.5]");
  sheet.rows.push_back({{"2024-03-07", CellType::Date}, {"#DIV/0!", CellType::Error}});
  CHECK(outcome(spec, read) ==
        "Units!A3: `hp` has the date or time `2024-03-07`, and Tare has no type for dates\n"
        "Units!B3: `crit` has the spreadsheet error `#DIV/0!`");
}

TEST_CASE("a value typed outside a table is not scaled or converted") {
  ColumnSpec column = declare("x: number?").columns[0];
  column.measure = "ms";
  column.size = {1, 1000};
  column.scale = 10;
  column.range = Interval{0, 2000};
  const auto read = [&](std::string_view text) {
    try {
      return to_json(read_value(column, text, "--set x"));
    } catch (const Error& failure) {
      return messages_of(failure);
    }
  };
  CHECK(read(" 1.250 ms") == "1.25");
  CHECK(read("none") == "null");
  CHECK(read("") == "null");
  CHECK(read("1,5") == "--set x: `x` needs a number with a decimal point, not `1,5`");
  CHECK(read("2001") == "--set x: `x` must be between 0 and 2000 ms, but `2001` is not");
  column.optional = false;
  CHECK(read("") == "--set x: `x` needs a number");
  CHECK(read("none") == "--set x: `x` needs a number, not `none`");
}

TEST_CASE("rows written in place point at their cells") {
  const auto source = Source::make("rules.tare", "id|hp\n-|-\na|1.250\nb|x\n");
  const auto row = [&](uint32_t begin, uint32_t bar, uint32_t end, bool divider = false) {
    const Span left{source.get(), begin, bar};
    const Span right{source.get(), bar + 1, end};
    return syntax::WrittenRow{
        {{std::string(left.text()), left}, {std::string(right.text()), right}},
        divider,
        left.through(right)};
  };
  const std::vector rows = {row(0, 2, 5), row(6, 7, 9, true), row(10, 11, 17), row(18, 19, 21)};
  const TableSpec spec = declare("key id, hp: number");
  const TableData data = read_written_rows(spec, std::span(rows).first(3));
  CHECK(columns_of(spec, data) == R"(["a"] [1.25])");
  CHECK(data.place_of(0) == "rules.tare:3");
  CHECK(read_written_rows(spec, {}).rows == 0);
  CHECK_THROWS_WITH(
      read_written_rows(spec, rows),
      Catch::Contains("`hp` needs a number, not `x`") && Catch::Contains("rules.tare:4:3"));
  CHECK_THROWS_WITH(read_written_rows(declare("cost: number"), rows),
                    Catch::Contains("the header of `t` has no column `cost`"));
}

}  // namespace
}  // namespace tare::test
