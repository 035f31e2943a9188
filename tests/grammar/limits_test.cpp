// Tests each limit of the parser at its value and one past it, and text that is no program.
#include "support/diagnostics/limits.h"

#include <catch2/catch.hpp>
#include <random>

#include "parsing.h"

namespace tare::testing {
namespace {

using Catch::Matchers::EndsWith;

TEST_CASE("nesting is limited in every kind of phrase") {
  constexpr std::pair<std::string_view, std::string_view> kShapes[] = {
      {"(", ")"},
      {"[", "]"},
      {"f(", ")"},
      {"a[", "]"},
      {"-", ""},
      {"not ", ""},
      {"2^", ""},
      {"if a then 1 else ", ""},
      {"match a { else => ", "}"},
      {"(a or b and c == d..e + f * ", ")"}};
  for (const auto& [open, close] : kShapes) {
    const auto nested = [&, open = open, close = close](size_t depth) {
      return formula(repeated(open, depth) + "x" + repeated(close, depth));
    };
    CAPTURE(open);
    CHECK(nested(limits::kNesting).mistakes.empty());
    for (const size_t depth : {limits::kNesting + 1, 20'000}) {
      const Parsed parsed = nested(depth);
      CHECK(parsed.diagnostics.size() == 1);
      CHECK_THAT(parsed.mistakes, EndsWith("this is nested deeper than the limit of 200 levels"));
    }
  }
  // The quotes and the braces of a template are a level each.
  const auto templates = [](size_t depth) {
    return formula(repeated("\"{", depth) + "x" + repeated("}\"", depth));
  };
  CHECK(templates(limits::kNesting / 2).mistakes.empty());
  CHECK(templates((limits::kNesting / 2) + 1).diagnostics.size() == 1);
  CHECK(templates(20'000).mistakes == "1:1 this is nested deeper than the limit of 200 levels");
  CHECK(file("param a: " + repeated("list of ", 20'000) + "int").diagnostics.size() == 1);
  CHECK(file("let a = " + repeated("(", 20'000)).diagnostics.size() == 1);
}

TEST_CASE("a formula's length is limited") {
  for (const std::string_view link : {" + a", " ?? a", ".a"}) {
    CAPTURE(link);
    CHECK(formula("a" + repeated(link, limits::kFormulaDepth - 1)).mistakes.empty());
    CHECK(formula("a" + repeated(link, limits::kFormulaDepth)).mistakes ==
          "1:1 this formula is longer than the limit of 2,000 steps");
  }
  CHECK(formula("[" + repeated("1, ", 20'000) + "]").mistakes.empty());
}

TEST_CASE("dice and powers of measures are limited") {
  CHECK(formula("10000d1000000").mistakes.empty());
  CHECK(formula("10001d6").mistakes == "1:1 this rolls more dice than the limit of 10,000");
  CHECK(formula("1d1000001").mistakes == "1:1 a die has from 1 to 1,000,000 sides");
  CHECK(file("param a: (s^8)^8").mistakes.empty());
  CHECK(file("param a: s^65").mistakes ==
        "1:12 a measure's power is a whole number from -64 to 64");
}

TEST_CASE("a source's size is limited") {
  std::string comment(limits::kSourceBytes, '#');
  CHECK(file(comment).mistakes.empty());
  CHECK(file(comment + "#").mistakes == "1:1 this file is larger than the limit of 16 MB");
}

TEST_CASE("mistakes past the limit are counted") {
  CHECK(file(repeated("let a =\n", limits::kSyntaxMistakes)).diagnostics.size() == 200);
  CHECK_THAT(file(repeated("let a =\n", limits::kSyntaxMistakes + 1)).mistakes,
             EndsWith("`=`\n1 more mistake not shown"));
}

TEST_CASE("text in another encoding is one mistake") {
  const Parsed latin = file("let gr\xF6\xDF = 1\nlet b = gr\xF6\xDF");
  CHECK(latin.mistakes == "1:7 this file is not saved as UTF-8 text");
  CHECK(file(std::string_view("\xFF\xFEl\0e\0t\0", 8)).mistakes ==
        "1:1 this file is not saved as UTF-8 text");
}

TEST_CASE("in any jumble of tokens, a part is left out only where a mistake is reported") {
  constexpr std::string_view kParts[] = {"let a =",   "table t {",   "fn f(a)", "check \"c\":",
                                         "sim s() {", "start {",     "step {",  "until",
                                         "param p",   "unit u in t", "show",    "x",
                                         "x:",        "x =",         "1",       "2 s",
                                         "2d6",       "\"t\"",       "\"{",     "\"",
                                         "(",         ")",           "[",       "]",
                                         "{",         "}",           ",",       ".",
                                         "+",         "-",           "^",       "??",
                                         "..",        "<",           "=>",      "if",
                                         "then",      "else",        "match",   "for",
                                         "in",        "not",         "per",     "of",
                                         "list",      "return",      "except",  "|",
                                         "\n",        "\n"};
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  for (int round = 0; round < 5'000; ++round) {
    std::string text(kParts[random() % 11]);
    for (auto count = random() % 12; count > 0; --count) {
      text.append(" ").append(kParts[random() % std::size(kParts)]);
    }
    const Parsed parsed = file(text);
    const bool damaged = parsed.tree.empty() || parsed.tree.find("error") != std::string::npos ||
                         parsed.tree.find("broken") != std::string::npos;
    if (damaged && render(parsed.diagnostics).empty()) FAIL(text);
  }
}

}  // namespace
}  // namespace tare::testing
