// After a change, only the matchups that it touches are played again, with the bits of a fresh
// start.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "runtime/session/evaluation.h"

namespace tare {
namespace {

constexpr std::string_view kRoster = R"(
param fury = 1
param rounds = 128
table units {
  key id
  hp: number
  damage: number
  blows: list of number
  | id | hp | damage | blows |
  | a  | 30 | 3      | 1;2   |
  | b  | 40 | 2      | 2;5;1 |
  | c  | 25 | 5      | 3     |
  | d  | 35 | 4      | 1;1   |
  toughest = max(o.hp for o in units where o != self)
}
table duels for a in units for b in units { left = mean(trials(duel(a, b), rounds).left) }
)";

std::string duel_with(std::string_view blow) {
  return fmt::format(
      "{}sim duel(a, b) {{\nstart {{ hp = b.hp }}\nstep {{ hp -= uniform(1, 2) + {} }}\n"
      "until hp <= 0\nend {{ left = hp }}\n}}\n",
      kRoster, blow);
}

int64_t trials_last_played(const Evaluation& evaluation) {
  int64_t played = 0;
  for (const StageTiming& timing : evaluation.timings()) played = std::max(played, timing.items);
  return played;
}

TEST_CASE("a change to one unit plays only its matchups again") {
  Evaluation evaluation(compile_model("rules.tare", duel_with("a.damage * fury")));
  const auto played_with = [&](std::string_view knob, double value) {
    evaluation.set(knob, value);
    evaluation.evaluate("duels.left");
    return trials_last_played(evaluation) / 128;
  };
  CHECK(played_with("units.a.hp", 31) == 16);
  CHECK(played_with("units.a.hp", 32) == 16);
  CHECK(played_with("units.a.hp", 33) == 4);
  CHECK(played_with("units.b.damage", 3) == 4);
  CHECK(played_with("units.b.damage", 2) == 0);
  CHECK(played_with("fury", 2) == 16);
}

TEST_CASE("what is played again has the bits of a fresh evaluation") {
  const std::string rules = GENERATE(
      duel_with("a.damage * fury"), duel_with("a.toughest / 9"),
      duel_with("pick(w for w in a.blows)"), duel_with("pick(u.damage for u in units).hp / 9"),
      duel_with("a.blows[roll(dice(1, length(a.blows)))]"),
      duel_with("[a.damage, b.damage, fury, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1][roll(1d3)]"),
      duel_with("percentile([u.hp * a.damage for u in units], uniform(0, 1)) / 40"),
      std::string(kRoster) +
          "sim duel(a, b) {\nstart { side for u in [a, b] { hp = u.hp, kind = u } }\n"
          "step { for m in side { m.hp -= uniform(1, 2) * m.kind.damage } }\n"
          "until any(m.hp <= 0 for m in side)\nend { left = sum(side.hp) }\n}\n");
  const auto engine = GENERATE(EngineChoice::Interpreter, EngineChoice::Jit);
  INFO(rules);
  const auto model = compile_model("rules.tare", rules);
  Evaluation evaluation(model, {.engine = engine});
  const auto formula = evaluation.compile("duels.left");
  std::mt19937 random(1);
  for (int change = 0; change < 16; ++change) {
    const char unit = "abcd"[random() % 4];
    const auto amount = 2 + static_cast<int>(random() % 3);
    const Settings choices = {{fmt::format("units.{}.hp", unit), std::to_string(10 * amount)},
                              {fmt::format("units.{}.damage", unit), std::to_string(amount)},
                              {fmt::format("units.{}.blows", unit), fmt::format("{};1", amount)},
                              {"fury", std::to_string(amount)},
                              {"rounds", std::to_string(32 * amount)}};
    const KnobSetting& chosen = choices[static_cast<size_t>(change) % choices.size()];
    evaluation.set(chosen.knob, chosen.value);
    CHECK(evaluation.evaluate(formula).value ==
          evaluation.copy({.engine = EngineChoice::Interpreter})->evaluate(formula).value);
  }
}

}  // namespace
}  // namespace tare
