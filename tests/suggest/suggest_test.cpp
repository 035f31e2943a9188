// Plants formulas in seeded rosters, and holds `suggest` and the rules that it writes to them.
#include "runtime/analysis/suggest/suggest.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "runtime/session/evaluation.h"
#include "tools/format/format.h"

namespace tare::suggest {
namespace {

using Catch::Contains;
using Names = std::vector<std::string>;

struct Creature {
  double hp, damage, cooldown, armor, sight, morale;
  std::optional<double> shield;
  bool flying, taunt, charge;
  int race;
};

struct Plan {
  std::function<double(const Creature&)> price;
  double noise = 0.05;  // the standard deviation, as a share
  int rows = 60;
  uint32_t seed = 1;
  bool has_measures = false;
};

constexpr int kBlankRows = 8;

// The last rows have no cost. `truth` is their price.
struct Planted {
  explicit Planted(const Plan& plan) {
    std::mt19937 random(plan.seed);
    const auto between = [&](int low, int high) {
      return low + static_cast<int>(random() % static_cast<uint32_t>(high - low + 1));
    };
    rules = plan.has_measures
                ? "measure gold\nmeasure hp\nmeasure tile\nmeasure silver = 1 gold / 100\ntable "
                  "units {\n"
                  "cost: silver?, hp: hp, damage: hp, cooldown: s, sight: tile^2, shield: hp?\n"
                : "table units {\ncost: number?, hp: number, damage: number, cooldown: number, "
                  "sight: number, shield: number?\n";
    rules +=
        "key id, armor: int, morale: number, flying: bool, race: text, tags: list of text\n"
        "| id | cost | hp | damage | cooldown | armor | sight | morale | shield | flying | race | "
        "tags |\n";
    for (int row = 0; row < plan.rows + kBlankRows; ++row) {
      Creature one{between(10, 120) * 10.0, between(5, 60) * 1.0, between(8, 30) / 10.0,
                   between(0, 5) * 1.0,     between(6, 14) * 1.0, between(-5, 5) * 1.0};
      if (between(0, 2) == 0) one.shield = between(2, 30) * 10.0;
      one.flying = between(0, 2) == 0;
      one.taunt = between(0, 2) == 0;
      one.charge = between(0, 2) == 0;
      // One race has a single member.
      one.race = row == 3 ? 3 : between(0, 2);
      double luck = 0;
      for (int die = 0; die < 3; ++die) luck += between(-1000, 1000) / 1000.0;
      const double price = plan.price(one);
      if (row >= plan.rows) truth.push_back(price);
      rules += fmt::format(
          "| u{} | {} | {} | {} | {} | {} | {} | {} | {} | {} | race \"{}\" | {} |\n", row,
          row < plan.rows ? fmt::format("{:.4f}", price * (1 + plan.noise * luck)) : "", one.hp,
          one.damage, one.cooldown, one.armor, one.sight, one.morale,
          one.shield ? fmt::to_string(*one.shield) : "", one.flying, one.race,
          one.taunt && one.charge ? "taunt;charge"
          : one.taunt             ? "taunt"
          : one.charge            ? "charge"
                                  : "");
    }
    rules += "}\n";
  }

  Record ask(int threads = 0) const {
    Evaluation evaluation(compile_model("roster.tare", rules), {.threads = threads});
    return suggest(evaluation, {"units.cost"});
  }

  std::string rules;
  std::vector<double> truth;
};

const Value& answer_part(const Value& record, std::string_view name) {
  return std::ranges::find(record.as<Record>(), name, &Field::name)->value;
}

Names columns_used(const Value& found) {
  Names used{"armor",  "cooldown", "damage", "flying", "hp",
             "morale", "race",     "shield", "sight",  "tags"};
  for (const Value& name : answer_part(found, "unused").as<List>())
    std::erase(used, name.as<std::string>());
  return used;
}

// Runs the rules that were written, which must be formatted and come to the prices that were
// listed.
std::vector<double> written_prices(const Planted& planted, const Value& found,
                                   std::string_view unit) {
  const auto& text = answer_part(found, "rules").as<std::string>();
  INFO(text);
  Diagnostics mistakes;
  CHECK(format_file("found.tare", text, mistakes) == text);
  const FileAccess files = [&](const std::string&) {
    return FileAnswer{.contents = std::make_shared<const std::string>(planted.rules)};
  };
  Evaluation written(compile_model("found.tare", text, files));
  const Value all =
      written
          .evaluate(fmt::format("[suggested_cost(u) / {} for u in units where not present(u.cost)]",
                                unit))
          .value;
  std::vector<double> prices;
  for (const Value& listed : answer_part(found, "prices").as<List>()) {
    prices.push_back(all.as<List>().at(prices.size()).as<double>());
    CHECK(prices.back() ==
          Approx(answer_part(listed, "price").as<double>()).epsilon(1e-5).margin(1e-5));
  }
  return prices;
}

// On average the blank rows are priced within the noise of one row.
void require_recovered(Plan plan, const Names& columns) {
  plan.seed = GENERATE(1U, 2U, 3U);
  const Planted planted(plan);
  const Value found = planted.ask();
  INFO("seed " << plan.seed << ": " << answer_part(found, "formula").as<std::string>());
  CHECK(columns_used(found) == columns);
  const std::vector<double> prices =
      written_prices(planted, found, plan.has_measures ? "1 silver" : "1");
  REQUIRE(prices.size() == kBlankRows);
  double miss = 0;
  for (size_t row = 0; row < prices.size(); ++row)
    miss += std::fabs(prices[row] / planted.truth[row] - 1) / kBlankRows;
  CHECK(miss < std::max(plan.noise, 1e-4));
}

TEST_CASE("a sum of rates with a ratio and a factor for a flag is recovered") {
  require_recovered({.price =
                         [](const Creature& one) {
                           return (0.2 * one.hp + 5 * one.damage / one.cooldown) *
                                  (one.flying ? 1.25 : 1);
                         },
                     .has_measures = GENERATE(false, true)},
                    {"cooldown", "damage", "flying", "hp"});
}

TEST_CASE("a power law is recovered, whatever the measures") {
  require_recovered(
      {.price =
           [](const Creature& one) { return 2 * std::pow(one.hp, 0.7) * std::pow(one.sight, 1.5); },
       .has_measures = true},
      {"hp", "sight"});
}

TEST_CASE("a base fee and a constant for each keyword are recovered") {
  require_recovered({.price =
                         [](const Creature& one) {
                           return 40 + 2 * one.damage + (one.taunt ? 25 : 0) +
                                  (one.charge ? 60 : 0);
                         },
                     .has_measures = true},
                    {"damage", "tags"});
}

TEST_CASE("a factor for each category and a column with blanks are recovered") {
  require_recovered({.price =
                         [](const Creature& one) {
                           return (one.hp + 2 * one.shield.value_or(0)) *
                                  std::array{1.0, 1.5, 0.7, 1.0}[static_cast<size_t>(one.race)];
                         }},
                    {"hp", "race", "shield"});
}

TEST_CASE("costs below zero are found as a sum") {
  require_recovered(
      {.price = [](const Creature& one) { return 3 * one.morale + 2 * one.armor - 4.5; },
       .noise = 0},
      {"armor", "morale"});
}

TEST_CASE("no formula is made of pure noise") {
  const Planted planted({.price = [](const Creature&) { return 100; },
                         .noise = 0.3,
                         .rows = GENERATE(12, 40, 150),
                         .seed = GENERATE(range(1U, 7U))});
  const Value found = planted.ask();
  INFO(answer_part(found, "formula").as<std::string>());
  CHECK(columns_used(found).empty());
  CHECK_THAT(answer_part(found, "notes").as<List>().at(0).as<std::string>(), Contains("chance"));
}

TEST_CASE("the error that is reported is that of the noise, and not less") {
  const Planted planted(
      {.price = [](const Creature& one) { return 30 + 0.3 * one.hp; }, .noise = 0.2, .rows = 200});
  // Half of a sum of three even draws lies within 0.706 of its standard deviation.
  CHECK(answer_part(planted.ask(), "typical_error").as<double>() ==
        Approx(0.2 * 0.706).epsilon(0.15));
}

TEST_CASE("measures rule out a product that fits") {
  const auto formula = [](bool has_measures) {
    const Planted planted({.price = [](const Creature& one) { return 50 + one.hp * one.cooldown; },
                           .noise = 0,
                           .has_measures = has_measures});
    return answer_part(planted.ask(), "formula").as<std::string>();
  };
  CHECK(formula(false) == "50 + 1 * hp * cooldown");
  CHECK_THAT(formula(true), !Contains("hp * cooldown"));
}

TEST_CASE("the number of threads changes nothing") {
  const Planted planted({.price = [](const Creature& one) { return one.hp + 9 * one.damage; },
                         .noise = 0.2,
                         .rows = 30});
  CHECK(planted.ask(1) == planted.ask(3));
}

}  // namespace
}  // namespace tare::suggest
