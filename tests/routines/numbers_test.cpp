// Trigonometry, dice, and numbers as text.
#include <algorithm>
#include <catch2/catch.hpp>
#include <random>

#include "caller.h"
#include "runtime/engine/routines/trigonometry.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::testing {
namespace {

Words operands_of(const Floats& numbers) {
  Words words;
  for (const double number : numbers) words.push_back(bits(number));
  return words;
}

TEST_CASE("trigonometry gives known values") {
  using enum Routine;
  const std::vector<std::tuple<Routine, Floats, double>> cases = {
      {Sin, {0}, 0},           {Sin, {M_PI / 2}, 1},      {Sin, {kInf}, kNan},
      {Cos, {M_PI}, -1},       {Atan2, {1, 0}, M_PI / 2}, {Atan2, {-0.0, -1}, M_PI},
      {Atan2, {0, kNan}, kNan}};
  Caller caller;
  for (const auto& [routine, operands, expected] : cases) {
    const double result = caller.number(routine, operands_of(operands));
    CAPTURE(routine, operands, result);
    CHECK(same(result, expected));
  }
}

TEST_CASE(
    "trigonometry gives the same bits with and without vectors, within 1 ULP, whatever the other "
    "lanes hold") {
  constexpr int64_t kLanes = 100'003;
  const Floats special = {0, -0.0, 1, -1, 2, -3, 0.5, kInf, -kInf, kNan, 5e-324, 1e308, 15, 1e14};
  std::mt19937_64 random(1);
  Words operands(2 * kLanes);
  for (Word& operand : operands) {
    const double unit = std::ldexp(static_cast<double>(static_cast<Word>(random())), -63);
    const std::array choices = {static_cast<Word>(random()),
                                bits(unit * 4),
                                bits(unit * 800),
                                bits(unit * 1e15),
                                bits(std::round(unit * 1e9) * (M_PI / 2)),
                                bits(special[random() % special.size()])};
    operand = choices[random() % choices.size()];
  }
  const std::vector<uint8_t> active(kLanes, 1);
  using enum Routine;
  for (const Routine routine : {Sin, Cos, Atan2}) {
    const auto results_with = [&](bool vectors) {
      Words results(kLanes);
      routines::run_trigonometry(routine,
                                 {kLanes, kLanes, routine == Atan2 ? 2 : 1, 1, active.data(),
                                  operands.data(), results.data()},
                                 vectors);
      return results;
    };
    const Words results = results_with(false);
    CAPTURE(routine);
    CHECK(std::ranges::mismatch(results, results_with(true)).in1 - results.begin() == kLanes);
    for (int64_t lane = 0; lane < kLanes; ++lane) {
      const long double x = std::bit_cast<double>(operands[lane]) + 0.0;
      const long double y = std::bit_cast<double>(operands[kLanes + lane]) + 0.0;
      const long double exact = routine == Sin   ? std::sin(x)
                                : routine == Cos ? std::cos(x)
                                                 : std::atan2(x, y);
      const auto result = std::bit_cast<double>(results[lane]);
      const double ulp = std::nextafter(std::fabs(result), kInf) - std::fabs(result);
      if (std::isnan(exact) ? std::isnan(result) : std::fabs(result - exact) < ulp) continue;
      FAIL(exact_number(x) << ", " << exact_number(y) << " gives " << exact_number(result));
    }
  }
}

TEST_CASE("dice chances are the nearest float to the exact fraction") {
  const std::vector<std::pair<Floats, double>> cases = {{{2, 6, 7}, 21.0 / 36},
                                                        {{2, 6, 6.5}, 21.0 / 36},
                                                        {{2, 6, 7.000000000000001}, 21.0 / 36},
                                                        {{2, 6, 2}, 1},
                                                        {{2, 6, 12}, 1.0 / 36},
                                                        {{2, 6, 13}, 0},
                                                        {{3, 6, 11}, 0.5},
                                                        {{3, 6, 16}, 10.0 / 216},
                                                        {{1, 20, 15}, 0.3},
                                                        {{0, 6, 0}, 1},
                                                        {{0, 0, 1}, 0},
                                                        {{5, 1, 5}, 1},
                                                        {{5, 1, 6}, 0},
                                                        {{2, 6, -kInf}, 1},
                                                        {{2, 6, kInf}, 0},
                                                        {{2, 6, kNan}, kNan},
                                                        {{kNan, 6, 1}, kNan},
                                                        {{-1, 6, 1}, kNan},
                                                        {{1.5, 6, 1}, kNan},
                                                        {{1e300, 6, 1}, kNan},
                                                        {{2, 1e6, 2e6}, 1e-12},
                                                        {{1000, 2, 2000}, 0x1p-1000},
                                                        {{9999, 6, 34997}, 0.5},
                                                        {{9999, 6, 10000}, 1},
                                                        {{9999, 6, 59000}, 0},
                                                        // From whole-number arithmetic.
                                                        {{100, 6, 600}, 1.5306467074865063e-78},
                                                        {{100, 20, 1300}, 6.432548035487668e-06},
                                                        {{10000, 2, 15100}, 0.023292763852473693}};
  Caller caller;
  for (const auto& [operands, expected] : cases) {
    const double result = caller.number(Routine::AtLeast, operands_of(operands));
    CAPTURE(operands, exact_number(result));
    CHECK(same(result, expected));
  }
}

TEST_CASE("dice that would take too long stop the kernel, and later calls give zeros") {
  Caller caller;
  CHECK(caller.word(Routine::AtLeast, operands_of({5000, 1000, 2e6})) == 0);
  CHECK(caller.stop);
  CHECK_THROWS_WITH(caller.throw_failure(),
                    Catch::Contains("`at_least` would take too long for 5000d1000: with 1,000 "
                                    "sides, the limit is 2,154 dice"));
  CHECK(caller.word(Routine::Cos, {bits(1)}) == 0);
}

TEST_CASE("numbers are written for a person and for a file") {
  const std::vector<std::tuple<double, std::string, std::string>> cases = {
      {-0.0, "0", "0"},
      {135, "135", "135"},
      {-2.5, "-2.5", "-2.5"},
      {470.40000000000003, "470.4", "470.4"},
      {0.1 + 0.2, "0.3", "0.3"},
      {114.99999999999999, "115", "115"},
      {4.666666666666667, "4.66667", "4.666666666666667"},
      {0.10000000149011612, "0.1", "0.10000000149011612"},
      {1234567.89, "1234568", "1234567.89"},
      {999999.7, "1000000", "999999.7"},
      {0.00001234567, "0.0000123457", "0.00001234567"},
      {-1.5e-9, "-1.5e-9", "-1.5e-9"},
      {5e-324, "5e-324", "5e-324"},
      {1e21, "1e21", "1e21"},
      {0x1p53, "9007199254740992", "9007199254740992"},
      {1000000000000000.5, "1000000000000001", "1000000000000000.5"},
      {-kInf, "-inf", "-inf"}};
  Caller caller;
  for (const auto& [number, shown, exact] : cases) {
    CHECK(caller.text(Routine::ShowNumber, {bits(number), -1, 0}) == shown);
    CHECK(caller.text(Routine::ExactNumber, {bits(number)}) == exact);
  }
}

TEST_CASE("decimals round as on paper, but never to a false zero") {
  const std::vector<std::tuple<double, Word, std::string>> cases = {
      {3, 2, "3.00"},        {0, 1, "0.0"},      {2.5, 0, "3"},           {1.005, 2, "1.01"},
      {-9.996, 2, "-10.00"}, {0.005, 2, "0.01"}, {0.001234, 2, "0.0012"}, {-0.3, 0, "-0.3"}};
  Caller caller;
  for (const auto& [number, decimals, shown] : cases) {
    CHECK(caller.text(Routine::ShowNumber, {bits(number), decimals, 0}) == shown);
  }
}

TEST_CASE("values are shown with their measures") {
  const Format gold{.measure = "gold"};
  CHECK(show_value(135.0, gold) == "135 gold");
  CHECK(show_value(135.0, gold, false) == "135");
  CHECK(show_value(0.15, {.percent = true}) == "15%");
  CHECK(show_value(Missing{}, gold) == "none");
  CHECK(show_value(List{1.0, 2.0}, gold) == "[1, 2] gold");
  CHECK(show_value(std::string("a"), {}) == "a");
  CHECK(show_value(List{std::string("a\"b")}, {}) == R"(["a\"b"])");
  CHECK(show_value(Record{{"cost", 3.0, gold}, {"won", true, {}}}, {}) ==
        "{cost: 3 gold, won: true}");
  Caller caller;
  CHECK(caller.text(Routine::ShowDice, operands_of({2, 6, 3})) == "2d6+3");
  CHECK(caller.text(Routine::ShowDice, operands_of({1, 6, -1})) == "1d6-1");
  CHECK(caller.text(Routine::ShowDice, operands_of({1, 4, 0})) == "1d4");
  CHECK(caller.text(Routine::ShowDice, operands_of({0, 0, 7})) == "7");
}

TEST_CASE("keys compare twelve digits, and whole numbers exactly") {
  const std::vector<std::tuple<double, double, bool>> cases = {{0.1 + 0.2, 0.3, true},
                                                               {2.9999999999999996, 3, true},
                                                               {0.09999999999999999, 0.1, true},
                                                               {-0.0, 0, true},
                                                               {1.0000000000001e-30, 1e-30, true},
                                                               {kNan, -kNan, true},
                                                               {1.00000000001, 1, false},
                                                               {1e15, 1e15 + 1, false},
                                                               {-0.3, 0.3, false},
                                                               {1e-13, 2e-13, false},
                                                               {1e-310, 0, false},
                                                               {-1e-310, 0, false},
                                                               {1e-310, -1e-310, false},
                                                               {5e-324, 1, false},
                                                               {kNan, 1, false},
                                                               {1e11 + 0.25, 1e11 + 0.26, false},
                                                               {1e11 + 0.25, 1e11 + 0.25002, true},
                                                               {1e10 + 0.00001, 1e10, true},
                                                               {0x1p53, 0x1p53 - 1, false},
                                                               {1e300, kInf, false}};
  Caller caller;
  for (const auto& [a, b, alike] : cases) {
    CAPTURE(a, b);
    CHECK((caller.word(Routine::NumberKey, {bits(a)}) ==
           caller.word(Routine::NumberKey, {bits(b)})) == alike);
  }
}

TEST_CASE("large keys are alike where the numbers are equal") {
  for (const double round : {3e9, 3e12, 3e14, 1.1e20, -7e100, 1e308}) {
    for (const double near : {std::nextafter(round, 0), round * (1 + 1e-9)}) {
      CAPTURE(round, near - round);
      CHECK((key_bits(round) == key_bits(near)) == nearly_equal(round, near));
    }
  }
}

TEST_CASE("only certainty looks certain") {
  const std::vector<std::tuple<double, std::optional<int>, std::string>> cases = {
      {0.999756, 1, "99.98%"},
      {0.996, 0, "99.6%"},
      {0.99999999, {}, "99.999999%"},
      {1.00004, 1, "100.004%"},
      {1 - 1e-11, 2, "99.999999999%"},
      {1 - 1e-16, 1, "100.0%"},
      {1, {}, "100%"},
      {10.00001, 0, "1000%"},
      {0.00004, 1, "0.004%"},
      {1e-15, {}, "1e-13%"},
      {0, 1, "0.0%"},
      {1e307, {}, "1e309%"}};
  for (const auto& [share, decimals, shown] : cases)
    CHECK(show_value(share, {.percent = true, .decimals = decimals}) == shown);
}

}  // namespace
}  // namespace tare::testing
