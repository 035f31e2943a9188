// Tests how places are found, how diagnostics are drawn, and the shared pieces of wording.
#include <catch2/catch.hpp>

#include "parsing.h"
#include "support/text/wording.h"

namespace tare::testing {
namespace {

Span find(const std::shared_ptr<const Source>& source, std::string_view text) {
  const auto begin = static_cast<uint32_t>(source->text().find(text));
  return {source.get(), begin, static_cast<uint32_t>(begin + text.size())};
}

TEST_CASE("labels on one line share it") {
  const auto source = Source::make("units.tare", repeated("\n", 11) + "price: gold = dps + ehp\n");
  CHECK(render(error("cannot add")
                   .at(find(source, "dps"), "a rate")
                   .at(find(source, "ehp"), "an amount")
                   .at(find(source, "gold"), "wanted")
                   .note("they differ")
                   .suggest("multiply")) == R"(error: cannot add
  --> units.tare:12:15
   |
12 | price: gold = dps + ehp
   |        ^^^^   ^^^   ^^^ an amount
   |        |      |
   |        |      a rate
   |        wanted
   |
note: they differ
help: multiply
)");
}

TEST_CASE("each line and file has its own place, after the data's") {
  const auto first = Source::make("a.tare", "let a = f(1,\n  2)");
  const auto second = Source::make("b.tare", repeated("\n", 99) + "fn f(x) = x");
  CHECK(render(warning("odd")
                   .in_data("units.csv:14")
                   .at(find(first, "f(1,\n  2)"))
                   .at(find(second, "x"), "here")) == R"(warning: odd
   --> units.csv:14
   --> a.tare:1:9
    |
  1 | let a = f(1,
    |         ^^^^
    |
   --> b.tare:100:6
    |
100 | fn f(x) = x
    |      ^ here
)");
  CHECK(render({error("a").in_data("u.csv:1"), error("b")}) ==
        "error: a\n  --> u.csv:1\n\nerror: b\n");
}

TEST_CASE("carets line up under tabs, wide letters and control characters") {
  const auto source = Source::make("a.tare", "\t生命 \x1b 步兵");
  CHECK(render(error("m").at(find(source, "步兵"))) == R"(error: m
  --> a.tare:1:7
   |
 1 |     生命 \x1b 步兵
   |               ^^^^
)");
}

TEST_CASE("a long line is clipped around its mark") {
  const auto source = Source::make("a.tare", repeated("a", 500) + "X" + repeated("b", 500));
  CHECK(render(error("m").at(find(source, "X"))) ==
        fmt::format("error: m\n  --> a.tare:1:501\n   |\n 1 | ...{}X{}...\n   | {}^\n",
                    repeated("a", 30), repeated("b", 109), repeated(" ", 33)));
}

TEST_CASE("places far along a line count characters, and UTF-16 units") {
  const auto source = Source::make("a.tare", repeated(repeated("é😀a", 500) + "\n", 2));
  for (int groups = 0; groups <= 500; ++groups) {
    const LineColumn place = source->locate(3501 + (7 * groups));
    CHECK(std::tuple(place.line, place.column, place.utf16_column) ==
          std::tuple(2, 1 + (3 * groups), 1 + (4 * groups)));
  }
  const auto wide = Source::make("a.tare", repeated("é", 500) + "X" + repeated("é", 500));
  CHECK(render(error("m").at(find(wide, "X"))) ==
        fmt::format("error: m\n  --> a.tare:1:501\n   |\n 1 | ...{}X{}...\n   | {}^\n",
                    repeated("é", 30), repeated("é", 109), repeated(" ", 33)));
}

TEST_CASE("colour is an option, and an error outlives its source") {
  CHECK(render(error("m"), true) == "\x1b[1;31merror\x1b[0m\x1b[1m: m\x1b[0m\n");
  auto source = Source::make("a.tare", "x");
  const Error thrown(error("m").at(find(source, "x")));
  source.reset();
  CHECK(render(thrown.diagnostics()) == thrown.what());
  CHECK(has_errors(thrown.diagnostics()));
  CHECK_FALSE(has_errors({warning("w")}));
}

TEST_CASE("a span quotes its text") {
  const auto source = Source::make("a.tare", "x\r\n a +\r\n\t b");
  CHECK(find(source, "a +\n\t b").one_line() == "a + b");
  CHECK(find(source, "b").place() == "a.tare:3");
}

TEST_CASE("only a likely slip gets a suggestion") {
  const std::vector<std::string> names = {"hp", "armor_factor", "footman", "cost", "x"};
  CHECK(nearest_name("armour_factor", names) == "armor_factor");
  CHECK(nearest_name("Armor Factor", names) == "armor_factor");
  CHECK(nearest_name("fotoman", names) == "footman");
  CHECK(nearest_name("ph", names) == "hp");
  CHECK(nearest_name("ramor_fctors", names) == "armor_factor");
  CHECK_FALSE(nearest_name("ramor_fctorss", names));
  CHECK_FALSE(nearest_name("y", names));
  CHECK_FALSE(nearest_name("mana", names));
}

TEST_CASE("lists and counts read as English") {
  const std::vector<std::string> names = {"a", "b", "c"};
  CHECK(list_names(names, "or") == "`a`, `b` or `c`");
  CHECK(list_names(names, "and", 2) == "`a`, `b` and 1 more");
  CHECK(counted(1, "row") == "1 row");
  CHECK(counted(1200, "key") == "1,200 keys");
  CHECK(counted(0, "entry") == "0 entries");
  CHECK(counted(2, "match") == "2 matches");
  CHECK(with_commas(-123456) == "-123,456");
  CHECK(display_width("e\u0301生") == 3);
  CHECK(printable("a\n\xFF\u202E") == "a\\n\\xff\\u202e");
}

}  // namespace
}  // namespace tare::testing
