// Holds `trials` to `outcomes`, to the laws of chance, and to the same bits however it is run.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <numeric>
#include <random>

#include "runtime/engine/core/engine.h"
#include "runtime/session/evaluation.h"

namespace tare::test {
namespace {

using Numbers = std::vector<double>;

EvaluationOptions seeded(uint64_t seed) {
  return {.engine = EngineChoice::Interpreter, .threads = 1, .seed = seed};
}

Numbers numbers_of(const std::string& text, const std::string& formula,
                   const EvaluationOptions& options) {
  Evaluation evaluation(compile_model("sim.tare", text), options);
  const Value list = evaluation.evaluate(formula).value;
  Numbers numbers;
  for (const Value& item : list.as<List>()) numbers.push_back(item.as<double>());
  return numbers;
}

// A race to a goal, in which each step adds two draws of any kind.
std::string random_sim(uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto from = [&](uint64_t low, uint64_t high) { return low + random() % (high - low + 1); };
  const auto draw = [&] {
    const uint64_t size = from(2, 5);
    switch (from(0, 4)) {
      case 0:
        return fmt::format("roll(1d{})", size);
      case 1:
        return fmt::format("roll({}d2)", size);
      case 2:
        return fmt::format("(if chance({}%) then roll(1d3) else 0)", size * 15);
      case 3:
        return fmt::format("pick(w * w for w in 1..{})", size);
      default:
        return fmt::format("count(i for i in 1..{} where chance(40%))", size);
    }
  };
  const std::string first = draw();
  const std::string second = draw();
  return fmt::format(R"(sim race() {{
  start {{ score = 0, tripped = false }}
  step {{
    score = score + {} + {}
    tripped = chance({}%)
  }}
  until tripped or score >= {} or steps >= 6
}}
)",
                     first, second, 10 + seed % 20, from(8, 20));
}

TEST_CASE("trials fall within their margin of the exact answer about 95% of the time") {
  constexpr uint64_t kSims = 400;
  int shares_within = 0;
  int means_within = 0;
  for (uint64_t seed = 0; seed < kSims; ++seed) {
    const std::string text =
        random_sim(seed) + "let runs = trials(race(), 1000)\nlet exact = outcomes(race())\n";
    INFO(text);
    const Numbers errors =
        numbers_of(text,
                   "[(share(runs.tripped) - share(exact.tripped)) / margin(runs.tripped), "
                   "(mean(runs.score) - mean(exact.score)) / margin(runs.score)]",
                   seeded(seed));
    shares_within += std::abs(errors[0]) <= 1 ? 1 : 0;
    means_within += std::abs(errors[1]) <= 1 ? 1 : 0;
  }
  // 380 are expected, with a standard deviation of 4.4.
  CHECK(shares_within == Approx(380).margin(13));
  CHECK(means_within == Approx(380).margin(13));
}

TEST_CASE("a seed gives the same bits on both engines, at every width and thread count") {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const std::string text = random_sim(seed) + R"(
sim walk(stride) {
  start { at = 0 }
  step { at = at + uniform(0, stride) }
  until at > 3
}
table walks for i in 1..37 { far = mean(trials(walk(i), 101).at) }
)";
    const std::string formula =
        "[mean(trials(race(), 20_011).score), stddev(trials(walk(1), 70_001).at), sum(walks.far), "
        "mean(outcomes(race()).score)]";
    INFO(text);
    const Numbers expected = numbers_of(text, formula, seeded(seed));
    CHECK(numbers_of(text, formula,
                     {.engine = EngineChoice::Interpreter, .threads = 3, .seed = seed}) ==
          expected);
    for (const auto& [lanes, threads] : {std::pair{2, 1}, {4, 3}, {8, 2}}) {
      if (lanes > load_jit()->lanes()) continue;
      INFO(lanes << " lanes, " << threads << " threads");
      CHECK(numbers_of(text, formula,
                       {.engine = EngineChoice::Jit,
                        .threads = threads,
                        .jit_lanes = lanes,
                        .seed = seed}) == expected);
    }
    const Numbers other = numbers_of(text, formula, seeded(seed + 1));
    for (size_t at = 0; at < 3; ++at) CHECK(other[at] != expected[at]);
    CHECK(other[3] == expected[3]);
  }
}

constexpr const char* kDraws = R"(
fn draw() = uniform(0, 1)
sim draws() {
  start { earlier = 0, here = 0, there = 0, left = 0, right = 0, one = 0, two = 0 }
  step {
    earlier = here
    here = draw()
    there = draw()
    let pair = [draw(), draw()]
    left = pair[1]
    right = pair[2]
    let items = [draw() for i in 1..2]
    one = items[1]
    two = items[2]
  }
  until steps >= 2
}
)";

// Each run's value of one member of the state. Runs cannot be listed, but one more trial adds that
// run to the total.
Numbers sample(const std::string& member, uint64_t seed = 0) {
  const std::string totals = fmt::format("[sum(trials(draws(), n).{}) for n in 1..4000]", member);
  Numbers values = numbers_of(kDraws, totals, {.seed = seed});
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  return values;
}

// Pearson's test that the pairs fill a 10 by 10 grid evenly, as only uniform and independent draws
// do.
void check_even_grid(const Numbers& xs, const Numbers& ys) {
  std::array<double, 100> counts{};
  for (size_t at = 0; at < xs.size(); ++at)
    ++counts.at(static_cast<size_t>(xs[at] * 10) * 10 + static_cast<size_t>(ys[at] * 10));
  const double expected = static_cast<double>(xs.size()) / 100;
  double chi_square = 0;
  for (const double count : counts)
    chi_square += (count - expected) * (count - expected) / expected;
  // About one in 10,000 falls in each tail, with 99 degrees of freedom.
  CHECK(chi_square > 55);
  CHECK(chi_square < 160);
}

TEST_CASE("draws are uniform, and independent of each other") {
  const Numbers here = sample("here");
  SECTION("across steps") { check_even_grid(here, sample("earlier")); }
  SECTION("across names") { check_even_grid(here, sample("there")); }
  SECTION("across calls in one formula") { check_even_grid(sample("left"), sample("right")); }
  SECTION("across positions") { check_even_grid(sample("one"), sample("two")); }
  SECTION("across seeds") { check_even_grid(here, sample("here", 1)); }
  SECTION("across trials") {
    std::array<Numbers, 2> alternate;
    for (size_t at = 0; at < here.size(); ++at) alternate[at % 2].push_back(here[at]);
    check_even_grid(alternate[0], alternate[1]);
  }
}

TEST_CASE("an unrelated line or row does not change a draw") {
  const std::string before = R"(
sim hit(power) {
  start { dealt = 0 }
  step { dealt = dealt + uniform(0, power) }
  until steps >= 3
}
table hits for power in 5..6 { dealt = mean(trials(hit(power), 100).dealt) }
)";
  const std::string after = R"(
fn dodge() = chance(10%)
sim hit(power) {
  start { dodged = false, dealt = 0 }
  step {
    dodged = dodge()
    dealt = dealt + uniform(0, power)
  }
  until steps >= 3
}
table hits for power in 1..9 { dealt = mean(trials(hit(power), 100).dealt) }
)";
  const std::string formula = "[h.dealt for h in hits where h.power == 5 or h.power == 6]";
  const Numbers expected = numbers_of(before, formula, seeded(7));
  REQUIRE(expected.size() == 2);
  CHECK(numbers_of(after, formula, seeded(7)) == expected);
}

}  // namespace
}  // namespace tare::test
