// `tune` against trying everything by hand, on random problems, and on some with known answers.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <functional>
#include <numeric>
#include <random>

#include "runtime/analysis/search/tune.h"

namespace tare::search {
namespace {

struct Troop {
  int today, attack, health, cost;
};
using Counts = std::vector<int>;

struct Army {
  std::vector<Troop> troops;

  int total(const Counts& counts, int Troop::* stat) const {
    int sum = 0;
    for (size_t at = 0; at < counts.size(); ++at) sum += counts[at] * (troops[at].*stat);
    return sum;
  }
  std::string table(std::string_view count_type) const {
    std::string text = fmt::format(
        "table t {{\nkey id\nn: {}\nattack: number\nhealth: number\ncost: number\n"
        "| id | n | attack | health | cost |\n",
        count_type);
    for (size_t at = 0; const Troop& one : troops)
      text += fmt::format("| u{} | {} | {} | {} | {} |\n", at++, one.today, one.attack, one.health,
                          one.cost);
    return text +
           "paid = n * cost\n}\nlet attack = sum(u.n * u.attack for u in t)\n"
           "let health = sum(u.n * u.health for u in t)\n";
  }
};

Army random_army(std::mt19937& random, size_t size, int most_today, int greatest_stat) {
  const auto up_to = [&](int most) {
    return static_cast<int>(random() % static_cast<unsigned>(most + 1));
  };
  Army army;
  for (size_t at = 0; at < size; ++at)
    army.troops.push_back(
        {up_to(most_today), up_to(greatest_stat), up_to(greatest_stat), 1 + up_to(greatest_stat)});
  return army;
}

Tuning tuned(const std::string& rules, TuneRequest request) {
  Evaluation evaluation(compile_model("rules.tare", rules));
  request.knobs = {"t.*.n"};
  return tune(evaluation, request);
}

struct Written {
  std::string text;
  std::function<double(const Army&, const Counts&)> value;
};

double attack_of(const Army& army, const Counts& n) { return army.total(n, &Troop::attack); }
double health_of(const Army& army, const Counts& n) { return army.total(n, &Troop::health); }
double paid_for(const Army& army, const Counts& n) { return army.total(n, &Troop::cost); }

// Some add up and some do not, and some only look as if they did.
std::vector<Written> objectives() {
  return {
      {"attack - health / 4",
       [](auto& a, auto& n) { return attack_of(a, n) - (health_of(a, n) / 4); }},
      {"attack * health", [](auto& a, auto& n) { return attack_of(a, n) * health_of(a, n); }},
      {"min(attack, health)",
       [](auto& a, auto& n) { return std::min(attack_of(a, n), health_of(a, n)); }},
      {"sum(u.n * v.n for u in t for v in t where position(u) == position(v) + 1)",
       [](auto&, auto& n) { return std::inner_product(n.begin() + 1, n.end(), n.begin(), 0.0); }},
      {"mean(u.n for u in t where u.n > 0) ?? 0",
       [](auto&, auto& n) {
         const auto used =
             static_cast<double>(std::ranges::count_if(n, [](int one) { return one > 0; }));
         return used == 0 ? 0 : std::accumulate(n.begin(), n.end(), 0.0) / used;
       }},
      {"", nullptr}};
}

std::vector<Written> conditions() {
  return {{": sum(t.paid) < 30", [](auto& a, auto& n) { return paid_for(a, n) < 30; }},
          {": sum(t.paid) == 31", [](auto& a, auto& n) { return paid_for(a, n) == 31; }},
          {": not (health between 10 and 40)",
           [](auto& a, auto& n) { return health_of(a, n) < 10 || health_of(a, n) > 40; }},
          {": attack * health >= 900 and sum(t.paid) <= 45",
           [](auto& a, auto& n) {
             return attack_of(a, n) * health_of(a, n) >= 900 && paid_for(a, n) <= 45;
           }},
          {": count(u for u in t where u.n > 0) <= 2",
           [](auto&, auto& n) { return std::ranges::count(n, 0) + 2 >= std::ssize(n); }},
          {" for u in t where u.n > 1: u.n != 3 and u.paid within 75% of 12",
           [](auto& a, auto& n) {
             for (size_t at = 0; at < n.size(); ++at) {
               if (n[at] > 1 && (n[at] == 3 || std::abs((n[at] * a.troops[at].cost) - 12) > 9))
                 return false;
             }
             return true;
           }},
          {": attack >= 50 or sum(t.n) == 2", [](auto& a, auto& n) {
             return attack_of(a, n) >= 50 || std::accumulate(n.begin(), n.end(), 0) == 2;
           }}};
}

TEST_CASE("tune proves what trying every combination finds") {
  constexpr int kValues = 5;
  constexpr size_t kTroops = 5;
  std::mt19937 random(1);
  for (const Written& objective : objectives()) {
    for (const Written& condition : conditions()) {
      const Army army = random_army(random, kTroops, 2, 9);
      const double most_changes = 2 + static_cast<double>(random() % 4);
      const auto worth = [&](const Counts& counts) {
        double change = 0;
        for (size_t at = 0; at < kTroops; ++at)
          change += std::abs(counts[at] - army.troops[at].today) /
                    std::max<double>(army.troops[at].today, 1);
        return objective.value ? objective.value(army, counts) : -change;
      };
      std::optional<double> best;
      for (int combination = 0; combination < 3125; ++combination) {
        Counts counts;
        double changes = 0;
        for (int rest = combination; const Troop& troop : army.troops) {
          changes += counts.emplace_back(rest % kValues) != troop.today ? 1 : 0;
          rest /= kValues;
        }
        if (changes <= most_changes && condition.value(army, counts) != 0)
          best = std::max(best, std::optional(worth(counts)));
      }

      const std::string rules =
          army.table("int (range: 0..4)") + "check \"rule\"" + condition.text + "\n";
      INFO(rules << objective.text << ", at most " << most_changes);
      const Tuning tuning =
          tuned(rules, {.objective = objective.value ? std::optional(objective.text) : std::nullopt,
                        .maximizes = true,
                        .most_changes = most_changes});
      CHECK(tuning.is_proved);
      CHECK(static_cast<double>(tuning.changes.size()) <= most_changes);
      REQUIRE(tuning.unsatisfied.empty() == best.has_value());
      Counts found;
      for (const Troop& troop : army.troops) found.push_back(troop.today);
      for (const Setting& change : tuning.changes)
        found[std::stoul(change.dial.knob.cell.key.substr(1))] = static_cast<int>(change.value);
      if (best) CHECK(worth(found) == Approx(*best).margin(1e-9));
    }
  }
}

TEST_CASE("tune proves a knapsack of 80 items") {
  std::mt19937 random(2);
  const Army army = random_army(random, 80, 0, 99);
  constexpr size_t kBudget = 1200;
  std::vector<int> best(kBudget + 1);
  for (const Troop& item : army.troops) {
    const auto cost = static_cast<size_t>(item.cost);
    for (size_t room = kBudget; room >= cost; --room)
      best[room] = std::max(best[room], best[room - cost] + item.attack);
  }
  const Tuning tuning =
      tuned(army.table("int (range: 0..1)") + "check \"fits\": sum(t.paid) <= 1200\n",
            {.objective = "attack", .maximizes = true});
  CHECK(tuning.is_proved);
  CHECK(tuning.objective->value.as<double>() == best.back());
}

TEST_CASE("tune shares a whole out among knobs without steps") {
  std::mt19937 random(3);
  const Army army = random_army(random, 8, 3, 9);
  double squares = 0;
  for (const Troop& one : army.troops) squares += one.cost * one.cost;
  const Tuning tuning =
      tuned(army.table("number (range: 0..100)") + "check \"all\": sum(t.n) == 100\n",
            {.objective = "sum(u.cost * sqrt(u.n) for u in t)", .maximizes = true});
  CHECK(tuning.unsatisfied.empty());
  CHECK_FALSE(tuning.is_proved);
  CHECK(tuning.objective->value.as<double>() == Approx(std::sqrt(100 * squares)).epsilon(1e-8));
}

TEST_CASE("with few changes, tune makes those that gain most") {
  std::mt19937 random(4);
  const Army army = random_army(random, 60, 900, 900);
  std::vector<int> misses;
  for (const Troop& one : army.troops) misses.push_back(std::abs(one.today - one.cost));
  std::ranges::sort(misses);
  const Tuning tuning =
      tuned(army.table("number (step: 1)"),
            {.objective = "sum(abs(u.n - u.cost) for u in t)", .most_changes = 7});
  CHECK(tuning.changes.size() == 7);
  CHECK(tuning.objective->value.as<double>() ==
        std::accumulate(misses.begin(), misses.end() - 7, 0));
}

TEST_CASE("a search that is stopped gives its best so far, but only if that is wanted") {
  std::mt19937 random(5);
  const auto model =
      compile_model("rules.tare", random_army(random, 12, 0, 99).table("int (range: 0..30)") +
                                      "check \"gold\": sum(t.paid) <= 3000\n");
  const TuneRequest request{.knobs = {"t.*.n"}, .objective = "attack * health", .maximizes = true};
  int reports = 0;
  EvaluationOptions options{
      .progress = [&](std::string_view, double) { return ++reports != 1000; }};
  Evaluation cancelled(model, options);
  CHECK_THROWS_AS(tune(cancelled, request), Cancelled);

  reports = 0;
  options.wind_up = [] { return true; };
  Evaluation wound_up(model, options);
  const Tuning tuning = tune(wound_up, request);
  CHECK(tuning.stop == Stop::Interrupted);
  CHECK(tuning.unsatisfied.empty());
  CHECK(tuning.objective->value.as<double>() > 0);

  TuneRequest hurried = request;
  hurried.seconds = 1e-9;
  Evaluation timed(model);
  const Tuning unchanged = tune(timed, hurried);
  CHECK(unchanged.stop == Stop::TimeLimit);
  CHECK(unchanged.changes.empty());
  CHECK_FALSE(unchanged.is_proved);
}

}  // namespace
}  // namespace tare::search
