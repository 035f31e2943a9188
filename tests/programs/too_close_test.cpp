// A check gets a warning exactly where other luck could turn it, and intervals hold for rare
// events.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>

#include "runtime/analysis/check/checks.h"
#include "runtime/session/evaluation.h"

namespace tare::test {
namespace {

constexpr const char* kSampled = R"(
sim toss(p) {
  start { won = false, prize = 0, purse = 0, fee = 0 }
  step {
    won = chance(p)
    prize = if won then 500 else 0
    purse = purse + prize
    fee = fee + 2
  }
  until steps >= 1
}
sim plain() {
  start { done = false }
  step { done = true }
  until done
}
sim die() {
  start { face = 0 }
  step { face = roll(1d100) }
  until steps >= 1
}
table coins {
  key id
  odds: percent
  | id   | odds |
  | poor | 10%  |
  | even | 50%  |
  | good | 90%  |
  rate = share(trials(toss(odds), 400).won)
  both = [rate, 1 - rate]
}
table ahead for c in coins where c.rate > 50% { gain = c.rate * 2 }
table sure for c in coins where c.rate > 70% { gain = c.rate * 2 }
table games for a in coins for b in coins {
  cycle = share(trials(toss(0.5 + 0.2 * (mod(position(a) - position(b) + 1, 3) - 1)), 400).won)
  ladder = share(trials(toss((a.odds + 1 - b.odds) / 2), 400).won)
}
let rare = trials(toss(0.0002), 100)
let faces = trials(die(), 400)
let even = coins["even"].rate
let rates = [c.rate for c in coins]
let leaders = [c for c in coins where c.rate > 50%]
)";

bool is_too_close(const std::string& check) {
  Evaluation evaluation(
      compile_model("close.tare", fmt::format("{}check \"it\"{}\n", kSampled, check)),
      {.engine = EngineChoice::Interpreter, .threads = 1});
  const std::vector<CheckResult> results = run_checks(evaluation, 1);
  return std::ranges::any_of(results.front().warnings, [](const Diagnostic& warning) {
    return warning.message.find("too close") != std::string::npos;
  });
}

TEST_CASE("a margin reaches the check through any formula") {
  // A formula, a test that other luck could turn, and one that it could not.
  const auto [formula, close, clear] = GENERATE(table<const char*, const char*, const char*>({
      {"share(rare.won)", "< 0.01%", ">= 0"},
      {"share(not r.won for r in rare)", "> 99.9%", "<= 100%"},
      {"share(rare.won)", "== 0", "< 10%"},
      {"mean(rare.prize)", "< 0.05", "between 0 and 50"},
      {"mean(rare.purse)", "< 0.05", ">= 0"},
      {"mean(rare.fee) + mean(rare.steps) + mean(rare.prize)", "< 3.05", ">= 3"},
      {"share(trials(plain(), 10).done) + share(rare.won)", "== 1", ">= 1"},
      {"count(r for r in rare where r.won)", "== 0", "< 10"},
      {"count(rare) + sum(rare.prize)", "< 200", ">= 100"},
      {"median(faces.face)", "> 50", "> 30"},
      {"percentile(faces.face, 90%)", "> 90", "> 75"},
      {"stddev(faces.face)", "> 28.9", "> 20"},
      {"count(c for c in coins where c.rate > 50%)", "== 2", "between 1 and 2"},
      {"count(leaders)", "== 2", "between 1 and 2"},
      {"length(leaders)", "== 2", "between 1 and 2"},
      {"count(ahead)", "== 2", "between 1 and 2"},
      {"count(sure) + even", "> 1.5", "< 1.9"},
      {"share(c.rate > 50% for c in coins)", "> 50%", "> 30%"},
      {"sum(c.odds for c in coins where c.rate > 50%)", "> 1", "> 0.8"},
      {"mean(c.odds for c in coins where c.rate > 50%)", "> 0.8", "> 0.4"},
      {"min(c.odds for c in coins where c.rate > 50%)", "> 0.8", "> 0.4"},
      {"max(c.odds for c in coins where c.rate < 50%)", "> 0.4", "< 0.6"},
      {"median(c.odds for c in coins where c.rate > 50%)", "> 0.8", "> 0.4"},
      {"product(coins.rate)", "> 0.045", "< 0.2"},
      {"median(coins.rate)", "> 50%", "> 40%"},
      {"stddev(coins.rate)", "> 0.33", "> 0.2"},
      {"rates[2]", "> 50%", "> 40%"},
      {"sort(rates)[2]", "> 50%", "> 40%"},
      {"sum(c.both[1] for c in coins)", "> 1.5", "> 1"},
      {"rank(even, [c.rate for c in coins]) + rank(50%, rates)", "== 4", "<= 5"},
      {"interpolate([0, 0.5, 1], [0, 10, 0], even)", "> 9.7", "> 8"},
      {"lookup(coins.odds, even).odds", "> 0.3", nullptr},
      {"lookup(coins.odds, even + 0.2).odds", nullptr, "> 0.3"},
      {"(if even > 50% then 10 else 20)", "> 15", "> 5"},
      {"(if even > 50% then \"a\" else \"b\")", "== \"a\"", nullptr},
      {"(if even > 30% then \"a\" else \"b\")", nullptr, "== \"a\""},
      {"even > 50% and even", "> 30%", "> 70%"},
      {"1 / (even - 0.5)", "< 1000", nullptr},
      {"abs(even - 0.5)", "< 0.01", ">= 0"},
      {"even * 1 + mean(rare.fee)", "within 0.5% of 2.5", "within 30% of 2.5"},
      {"argmax(c.rate for c in coins).id", nullptr, "== \"good\""},
      {"argmax(abs(c.rate - 0.5) for c in coins).id", "== \"good\"", nullptr},
      {"equilibrium(games.cycle, coins[\"even\"])", "> 33%", "> 10%"},
      {"equilibrium(games.ladder, coins[\"good\"])", nullptr, "> 99%"},
  }));
  INFO(formula);
  if (close != nullptr) CHECK(is_too_close(fmt::format(": {} {}", formula, close)));
  if (clear != nullptr) CHECK_FALSE(is_too_close(fmt::format(": {} {}", formula, clear)));
}

TEST_CASE("a row that luck lets in or leaves out matters if it would fail") {
  for (const char* bound : {"49%", "50%", "51%"}) {
    CHECK(is_too_close(fmt::format(" for c in coins where c.rate > {}: c.odds > 60%", bound)));
    CHECK_FALSE(
        is_too_close(fmt::format(" for c in coins where c.rate > {}: c.odds > 40%", bound)));
  }
  CHECK(is_too_close(" for a in ahead: a.c.odds > 60%"));
  CHECK(is_too_close(" for c in leaders: c.odds > 60%"));
  CHECK_FALSE(is_too_close(" for c in leaders: c.odds > 40%"));
  CHECK_FALSE(is_too_close(" for s in sure: s.gain > 1"));
}

TEST_CASE("the margin of a rare event covers the truth at least 95% of the time") {
  const double odds = GENERATE(0.0002, 0.002, 0.01, 0.03, 0.995);
  const auto model = compile_model("close.tare", kSampled);
  constexpr int kSeeds = 200;
  std::array<int, 3> covered{};
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    Evaluation evaluation(model, {.engine = EngineChoice::Interpreter, .threads = 1, .seed = seed});
    const Value within =
        evaluation
            .evaluate(fmt::format("[abs(share({0}.won) - {1}) <= margin({0}.won), "
                                  "abs(mean({0}.prize) - 500 * {1}) <= margin({0}.prize), "
                                  "abs(mean({0}.purse) - 500 * {1}) <= margin({0}.purse)]",
                                  fmt::format("trials(toss({}), 100)", odds), odds))
            .value;
    for (size_t at = 0; at < covered.size(); ++at)
      covered.at(at) += within.as<List>()[at].as<bool>() ? 1 : 0;
  }
  INFO(odds);
  CHECK(std::ranges::min(covered) >= kSeeds * 95 / 100);
}

}  // namespace
}  // namespace tare::test
