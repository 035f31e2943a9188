// Fetched functions: the same bits as a formula, on both engines, whatever happens afterwards.
#include <array>
#include <cmath>
#include <thread>
#include <vector>

#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;
using OwnedFunction = std::unique_ptr<tare_function, Freer<tare_function_free>>;

constexpr std::string_view kRules = R"(
measure hp
measure s
measure ms = 1 s / 1000
param factor = 0.06
table levels {
  key level: int
  bonus: number
  | level | bonus |
  | 1     | 10    |
  | 2     | 25    |
}
fn ehp(health, armor) = health * (1 + factor * armor)
fn curve(x) = x ^ 1.5 + exp(-x)
fn dps(damage: hp, cooldown: ms) -> hp per s = damage / cooldown
fn doubled(wait: ms) -> ms = wait * 2
fn is_tough(health, flying: bool) = health > 100 or flying
fn bonus_at(level: int) = levels[level].bonus / mean(levels.bonus)
fn middle(a, b, c) = median([a, b, c])
fn triangle(n: int) = sum(i for i in 1..n)
fn if_positive(x) = if x > 0 then x else none
fn answer() = 42
fn score(row) = row.bonus * row.level + row.bonus
fn healed(health) = health + 5 hp
fn greeting(name: text) = "hello {name}"
)";

OwnedFunction fetch(const OwnedEvaluation& evaluation, const char* name) {
  tare_function* function = nullptr;
  ok(tare_fetch(evaluation.get(), name, &function));
  return OwnedFunction(function);
}

double call(const OwnedFunction& function, const std::vector<double>& arguments) {
  REQUIRE(tare_function_arity(function.get()) == arguments.size());
  return tare_function_get_entry(function.get())(function.get(), arguments.data());
}

std::string fault(const OwnedFunction& function, const std::vector<double>& arguments) {
  CHECK(std::isnan(tare_function_call(function.get(), arguments.data())));
  return failure(tare_function_fault(function.get(), arguments.data()));
}

OwnedEvaluation on_each_engine() {
  return evaluation_of(kRules, new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT)).get());
}

}  // namespace

TEST_CASE("a fetched function gives what a formula gives") {
  const OwnedEvaluation rules = on_each_engine();
  CHECK(call(fetch(rules, "ehp"), {420, 2}) == number(rules, "ehp(420, 2)"));
  CHECK(call(fetch(rules, "curve"), {2.5}) == number(rules, "curve(2.5)"));
  CHECK(call(fetch(rules, "dps"), {12, 250}) == 48);
  CHECK(call(fetch(rules, "doubled"), {250}) == 500);
  CHECK(call(fetch(rules, "bonus_at"), {2}) == 25 / 17.5);
  CHECK(call(fetch(rules, "middle"), {7, 1, 3}) == 3);
  CHECK(call(fetch(rules, "triangle"), {100}) == 5050);
  CHECK(call(fetch(rules, "answer"), {}) == 42);
  const OwnedFunction is_tough = fetch(rules, "is_tough");
  CHECK(call(is_tough, {50, 0}) == 0);
  CHECK(call(is_tough, {50, 1}) == 1);
  CHECK(call(is_tough, {101, 0}) == 1);
}

TEST_CASE("a fetched function gives NaN for a fault, and can say why") {
  const OwnedEvaluation rules = on_each_engine();
  CHECK_THAT(fault(fetch(rules, "dps"), {0, 0}), Contains("damage / cooldown"));
  CHECK_THAT(fault(fetch(rules, "bonus_at"), {3}), Contains("`levels` has no row"));
  CHECK_THAT(fault(fetch(rules, "triangle"), {2.5}), Contains("`n` must be a whole number"));
  CHECK_THAT(fault(fetch(rules, "if_positive"), {-1}), Contains("gives a missing value"));
  CHECK_THAT(fault(fetch(rules, "is_tough"), {NAN, 0}), Contains("`health` is not a number"));
  const std::array<double, 2> sound{1, 2};
  CHECK(tare_function_fault(fetch(rules, "ehp").get(), sound.data()) == nullptr);
}

TEST_CASE("only a function of numbers and bools can be fetched") {
  const OwnedEvaluation rules = evaluation_of(kRules);
  tare_function* function = nullptr;
  CHECK_THAT(failure(tare_fetch(rules.get(), "ehq", &function)),
             Contains("there is no `fn` called `ehq`") && Contains("did you mean `ehp`?"));
  CHECK_THAT(failure(tare_fetch(rules.get(), "greeting", &function)),
             Contains("`name` is text, but a fetched function takes and gives only numbers"));
  const std::string of_row = failure(tare_fetch(rules.get(), "score", &function));
  CHECK_THAT(of_row, Contains("`score` takes a row, but a fetched function takes only numbers") &&
                         Contains("`tare generate`"));
  CHECK(of_row.find("error:") == of_row.rfind("error:"));
  CHECK_THAT(failure(tare_fetch(rules.get(), "healed", &function)),
             Contains("an input without a type is taken for a plain number"));
  CHECK(function == nullptr);
}

TEST_CASE("a fetched function keeps its knobs, outlives its evaluation, and serves many threads") {
  OwnedEvaluation rules = on_each_engine();
  ok(tare_set_number(rules.get(), "factor", 0.5));
  ok(tare_set_number(rules.get(), "levels.1.bonus", 75));
  const OwnedFunction ehp = fetch(rules, "ehp");
  const OwnedFunction bonus_at = fetch(rules, "bonus_at");
  const OwnedFunction middle = fetch(rules, "middle");
  ok(tare_unset(rules.get(), nullptr));
  CHECK(call(fetch(rules, "ehp"), {100, 2}) == Approx(112));
  rules.reset();

  std::array<double, 4> totals{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(totals.size());
    for (double& total : totals) {
      threads.emplace_back([&] {
        const std::array<double, 3> arguments{1, 2, 9};
        for (int turn = 0; turn < 1000; ++turn) {
          for (const auto* function : {ehp.get(), bonus_at.get(), middle.get()})
            total += tare_function_call(function, arguments.data());
        }
      });
    }
  }
  for (const double total : totals) CHECK(total == 1000 * (2 + 1.5 + 2));
}

}  // namespace tare::test
