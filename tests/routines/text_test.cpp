// The interner and the text routines.
#include <algorithm>
#include <catch2/catch.hpp>

#include "caller.h"
#include "support/diagnostics/limits.h"

namespace tare::testing {
namespace {

TEST_CASE("threads that intern the same texts get the same dense codes") {
  constexpr Word kCount = 50'000;
  Caller caller;
  Texts names;
  for (Word index = 0; index < kCount; ++index) names.push_back("unit_" + std::to_string(index));
  std::vector<Words> codes(4);
  Workers(4).run(codes.size(), [&](size_t task, int) { codes[task] = caller.codes(names); });
  for (const Words& other : codes) CHECK((other == codes[0]));
  CHECK((caller.texts_of(codes[0]) == names));
  CHECK(std::ranges::max(codes[0]) == kCount);
  CHECK(caller.texts.intern("") == 0);
  CHECK(caller.texts.text(0).empty());
}

TEST_CASE("a text may reach the limit but not pass it") {
  Caller caller;
  const Word longest = caller.texts.intern(std::string(limits::kTextBytes, 'a'));
  CHECK(caller.word(Routine::Concatenate, {longest, 0}) == longest);
  CHECK(caller.word(Routine::Concatenate, {longest, caller.texts.intern("b")}) == 0);
  CHECK_THROWS_WITH(caller.throw_failure(),
                    Catch::Contains("a text is too long: the limit is 16,777,216 bytes"));
}

TEST_CASE("texts are made from texts") {
  using enum Routine;
  const std::vector<std::tuple<Routine, Texts, std::string>> cases = {
      {Concatenate, {"a", "", "bc"}, "abc"},
      {Concatenate, {}, ""},
      {Lower, {"ÉLITE Z[@"}, "élite z[@"},
      {Lower, {"ΣΟΦΟΣ Σ"}, "σοφος σ"},
      {Lower, {"İ"}, "i\u0307"},
      {Upper, {"straße z{`"}, "STRASSE Z{`"},
      {Upper, {"ﬁre лук İ"}, "FIRE ЛУК İ"},
      {Upper, {"a\xff\xc3"}, "A\xff\xc3"},
      {Trim, {"\u00a0 a b\t\r\n\u3000"}, "a b"},
      {Trim, {"  "}, ""},
      {Trim, {"à"}, "à"},
      {Trim, {" \xa0"}, "\xa0"}};
  Caller caller;
  for (const auto& [routine, operands, expected] : cases) {
    CHECK(caller.text(routine, caller.codes(operands)) == expected);
  }
}

TEST_CASE("texts are compared and counted") {
  using enum Routine;
  const std::vector<std::tuple<Routine, Texts, Word>> cases = {
      {Contains, {"footman", "otm"}, 1}, {Contains, {"footman", "Foot"}, 0},
      {Contains, {"", ""}, 1},           {StartsWith, {"grunt", "gr"}, 1},
      {StartsWith, {"gr", "grunt"}, 0},  {EndsWith, {"grunt", "nt"}, 1},
      {EndsWith, {"grunt", "gr"}, 0},    {TextLess, {"Z", "a"}, 1},
      {TextLess, {"é", "z"}, 0},         {TextLess, {"a", "a"}, 0},
      {TextLength, {"é剣🗡a"}, bits(4)}, {TextLength, {""}, bits(0)}};
  Caller caller;
  for (const auto& [routine, operands, expected] : cases) {
    CAPTURE(routine, operands);
    CHECK(caller.word(routine, caller.codes(operands)) == expected);
  }
}

TEST_CASE("joining undoes splitting") {
  const std::vector<std::tuple<std::string, std::string, Texts>> cases = {
      {"a,b", ",", {"a", "b"}},
      {",a,,", ",", {"", "a", "", ""}},
      {"a, b", ", ", {"a", "b"}},
      {"abc", ";", {"abc"}},
      {"", ",", {}},
      {"aé剣", "", {"a", "é", "剣"}}};
  Caller caller;
  for (const auto& [text, separator, pieces] : cases) {
    const Words codes = caller.list(Routine::Split, caller.codes({text, separator}));
    CHECK(caller.texts_of(codes) == pieces);
    CHECK(caller.text(Routine::Join,
                      {address(codes), std::ssize(codes), caller.texts.intern(separator)}) == text);
  }
}

TEST_CASE("numbers are found in text") {
  const std::vector<std::pair<std::string, Floats>> cases = {
      {"3-8", {3, 8}},         {"+3 spearmen", {3}},     {"0/1.5", {0, 1.5}},
      {"-2 to −4", {-2, -4}},  {"T-34 é-1", {34, 1}},    {"2d6+3", {2, 6, 3}},
      {"-.5 Lv.5", {-0.5, 5}}, {"1..5.", {1, 5}},        {"1.2.3", {1.2, 3}},
      {"1,200", {1, 200}},     {"1.2E+3 2e", {1200, 2}}, {"s1e5 2e3x", {1, 5, 2, 3}},
      {"1e999", {kInf}},       {"inf nan - .", {}},      {"", {}}};
  Caller caller;
  for (const auto& [text, numbers] : cases) {
    CAPTURE(text);
    CHECK(caller.list<double>(Routine::Numbers, caller.codes({text})) == numbers);
  }
}

}  // namespace
}  // namespace tare::testing
