// `Equilibrium`, on games with known answers and on seeded random ones.
#include <algorithm>
#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "caller.h"

namespace tare::testing {
namespace {

using Game = std::vector<Floats>;

// Empty if there is no answer.
Floats solved(const Game& game) {
  Floats pairs;
  for (size_t a = 0; a < game.size(); ++a) {
    for (size_t b = 0; b < game.size(); ++b) {
      if (game[a][b] != 0)
        pairs.insert(pairs.end(),
                     {static_cast<double>(a + 1), static_cast<double>(b + 1), game[a][b]});
    }
  }
  Caller caller;
  const Words results = caller.call(
      Routine::Equilibrium,
      {address(pairs), std::ssize(pairs) / 3, bits(static_cast<double>(game.size()))}, 2);
  caller.throw_failure();
  return results[1] != 0 ? Floats{} : items_at<double>(results[0], std::ssize(game));
}

void check_mix(const Floats& mix, const Floats& expected, double margin) {
  REQUIRE(mix.size() == expected.size());
  for (size_t at = 0; at < mix.size(); ++at) {
    INFO("option " << at + 1 << " is off by " << mix[at] - expected[at]);
    CHECK(std::abs(mix[at] - expected[at]) <= (expected[at] == 0 ? 0 : margin));
  }
}

TEST_CASE("games with known equilibria, at any scale") {
  struct Known {
    const char* name;
    Game game;
    Floats mix;
  };
  const double third = 1.0 / 3;
  const std::vector<Known> cases{
      {"one option", {{5}}, {1}},
      {"all draws", {{1, 2, 3}, {2, 1, 4}, {3, 4, 1}}, {third, third, third}},
      {"a draw but for rounding", {{0, 0.1 + 0.2}, {0.3, 0}}, {0.5, 0.5}},
      {"a ladder", {{0, 1, 1}, {0, 0, 1}, {0, 0, 0}}, {1, 0, 0}},
      {"an uneven circle", {{0, 3, 0}, {0, 0, 1}, {2, 0, 0}}, {1.0 / 6, third, 0.5}},
      {"a tiny weight",
       {{0, 1e-8, 0}, {0, 0, 1}, {1, 0, 0}},
       {1 / (2 + 1e-8), 1 / (2 + 1e-8), 1e-8 / (2 + 1e-8)}},
      {"a clone",
       {{0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {1, 1, 0, 0}},
       {1.0 / 6, 1.0 / 6, third, third}},
      {"a hopeless option",
       {{0, 3, 0, 1e12}, {0, 0, 1, 1e12}, {2, 0, 0, 1e12}, {0, 0, 0, 0}},
       {1.0 / 6, third, 0.5, 0}},
      {"a weakly dominated option", {{0, 0, 1}, {0, 0, 0}, {0, 0, 0}}, {0.5, 0.5, 0}},
      {"a threat that bends the mix", {{0, 0, 1}, {0, 0, 0}, {0, 3, 0}}, {0.75, 0.25, 0}},
      {"a threat that just touches it", {{0, 0, 1}, {0, 0, 0}, {0, 1, 0}}, {0.5, 0.5, 0}},
  };
  for (const Known& known : cases) {
    for (const double scale : {1.0, 1e-200, 7e200}) {
      INFO(known.name << " times " << scale);
      Game game = known.game;
      for (Floats& row : game) {
        for (double& payoff : row) payoff *= scale;
      }
      check_mix(solved(game), known.mix, 1e-10);
    }
  }
}

TEST_CASE("a game without finite payoffs or without options has no answer") {
  CHECK(solved({{0, kNan}, {1, 0}}).empty());
  CHECK(solved({{0, kInf}, {1, 0}}).empty());
  Caller caller;
  const Floats stranger{1, 3, 0.5};
  CHECK(caller.call(Routine::Equilibrium, {address(stranger), 1, bits(2)}, 2)[1] == 1);
  for (const double count : {0.0, -1.0, kNan, kInf, 2001.0})
    CHECK(caller.call(Routine::Equilibrium, {0, 0, bits(count)}, 2)[1] == 1);
}

enum class Shape : uint8_t { FullRank, LowRank, Clones, WinOrLose, MostlyDraws };

Game random_game(Shape shape, size_t count, std::mt19937_64& random) {
  const auto fraction = [&] { return static_cast<double>(random() >> 11) * 0x1p-53 - 0.5; };
  Game noise(count + 4, Floats(count + 4));
  for (Floats& row : noise) std::ranges::generate(row, fraction);
  const auto payoff = [&](size_t a, size_t b) -> double {
    switch (shape) {
      case Shape::FullRank:
        return noise[a][b];
      case Shape::LowRank:
        return noise[a][0] * noise[b][1] + noise[a][2] * noise[b][3];
      case Shape::Clones:
        return noise[a / 3][b / 3];
      case Shape::WinOrLose:
        return noise[a][b] > 0 ? 1 : 0;
      default:
        return noise[a][b] > 0.5 - 1.5 / static_cast<double>(count) ? 1 : 0;
    }
  };
  Game game(count, Floats(count));
  for (size_t a = 0; a < count; ++a) {
    for (size_t b = 0; b < count; ++b) game[a][b] = payoff(a, b);
  }
  return game;
}

double best_gain(const Game& game, const Floats& mix) {
  double best = 0;
  for (size_t a = 0; a < game.size(); ++a) {
    double gain = 0;
    for (size_t b = 0; b < game.size(); ++b) gain += (game[a][b] - game[b][a]) * mix[b];
    best = std::max(best, gain);
  }
  return best;
}

TEST_CASE("random games get an unexploitable mix that does not depend on the options' order") {
  const Shape shape = GENERATE(Shape::FullRank, Shape::LowRank, Shape::Clones, Shape::WinOrLose,
                               Shape::MostlyDraws);
  for (uint64_t seed = 0; seed <= 150; ++seed) {
    INFO("shape " << static_cast<int>(shape) << ", seed " << seed);
    std::mt19937_64 random(seed);
    Game game = random_game(shape, seed == 0 ? 200 : 2 + seed % 40, random);
    const Floats mix = solved(game);
    REQUIRE(mix.size() == game.size());
    CHECK(std::ranges::min(mix) >= 0);
    CHECK(std::accumulate(mix.begin(), mix.end(), 0.0) == Approx(1).epsilon(1e-12));
    CHECK(best_gain(game, mix) < 1e-10);
    if (shape == Shape::Clones) CHECK(mix[0] == mix[1]);

    std::ranges::reverse(game);
    for (Floats& row : game) std::ranges::reverse(row);
    check_mix(solved(game), {mix.rbegin(), mix.rend()}, 1e-8);
  }
}

TEST_CASE("games that turn on their payoffs' last digits still get an unexploitable mix") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    std::mt19937_64 random(seed);
    const bool smooth = seed < 2;
    Game game = smooth ? random_game(Shape::LowRank, 100, random)
                       : random_game(Shape::Clones, seed, random);
    for (Floats& row : game) {
      for (double& payoff : row)
        payoff = smooth ? std::tanh(payoff) : payoff + static_cast<double>(random() % 1000) * 1e-12;
    }
    const Floats mix = solved(game);
    REQUIRE(mix.size() == game.size());
    CHECK(best_gain(game, mix) < 1e-9);
  }
}

}  // namespace
}  // namespace tare::testing
