// Weighted choices, and exact outcomes of sims whose kernels are written by hand.
#include "runtime/engine/routines/outcomes.h"

#include <catch2/catch.hpp>
#include <functional>
#include <map>

#include "caller.h"
#include "runtime/engine/routines/paths.h"

namespace tare::testing {
namespace {

// One lane of a sim that captures one number and has one number as its state and result.
struct Turn {
  Word fork(Routine routine, Word place, Words operands) const {
    operands.insert(operands.begin(), {call.segment, lane, place});
    const uint8_t active = 1;
    Word result = 0;
    const RoutineBatch batch{1, 1, std::ssize(operands), 1, &active, operands.data(), &result};
    call.call_routine(call.context, static_cast<int64_t>(routine), &batch);
    return result;
  }
  double chance(Word place, double p) const {
    return static_cast<double>(fork(Routine::ForkChance, place, {bits(p)}));
  }
  double roll(Word place, double count, double sides) const {
    return std::bit_cast<double>(fork(Routine::ForkRoll, place, {bits(count), bits(sides)}));
  }
  double pick(Word place, const Floats& weights) const {
    return std::bit_cast<double>(
        fork(Routine::ForkPick, place, {address(weights), std::ssize(weights)}));
  }

  const KernelCall& call;
  Word lane;
  double captured, x, steps;
};

using Formula = std::function<double(const Turn&)>;

// It hands on the number that its formula gives, or with `tests` the one that it got. NaN is a
// fault.
struct Passage : Executable {
  Passage(Formula formula, bool tests) : formula(std::move(formula)), tests(tests) {}

  void run(const KernelCall& call) const override {
    const auto& batch = *address_in<routines::PathBatch>(call.segment);
    for (Word lane = call.begin; lane < call.end; ++lane) {
      const auto number = [](Word word) { return std::bit_cast<double>(word); };
      const Turn turn{call, lane, number(address_in(batch.shared)[0]),
                      number(address_in(batch.columns)[kernel::kExploredLanes + lane]),
                      number(address_in(batch.shared)[1])};
      const double value = formula(turn);
      Words words{std::isnan(value) ? 1 : 0, !tests || value != 0 ? 1 : 0, 0,
                  bits(tests ? turn.x : value)};
      if (tests) words.push_back(bits(turn.x));
      for (size_t at = 0; at < words.size(); ++at)
        static_cast<Word*>(call.outputs[at])[lane] = words[at];
    }
  }

  Formula formula;
  bool tests;
};

// Starts at the captured number.
struct Sim {
  Formula step, until;
};

struct Answer {
  OutcomesStatus status;
  // Each result's probability, or the `steps` of the state at which it stopped.
  std::map<double, double> items;
};

Answer explore(const Sim& sim, double start = 0, Word limit = 100'000) {
  Caller caller;
  using kernel::Route;
  const Passage first([](const Turn& t) { return t.captured; }, false);
  const Passage until(sim.until, true);
  const Passage step(sim.step, false);
  const Route to_next_step{{Route::kNextStep, Route::kNextStep}, {1, 0}};
  const Explorer explorer{{.passages = {to_next_step, {{Route::kEnded, 2}, {1, 1}}, to_next_step},
                           .first_of_step = 1,
                           .state_words = 1,
                           .step_limit = limit},
                          {{}, {}, {}},
                          {&first, &until, &step}};
  const Words words = caller.call(Routine::Outcomes, {word_of(&explorer), 0, 0, 0, bits(start)}, 4);
  caller.throw_failure();
  Answer answer{static_cast<OutcomesStatus>(words[2]), {}};
  const Word stride = answer.status == OutcomesStatus::Done ? 3 : 2;
  const Floats list = items_at<double>(words[0], stride * words[1]);
  for (size_t at = 0; at < list.size(); at += stride) {
    REQUIRE(answer.items.emplace(list[at], list[at + 1]).second);
  }
  return answer;
}

Formula after(double steps) {
  return [steps](const Turn& t) { return t.steps >= steps; };
}

using Items = std::map<double, double>;
Items once(const Formula& step) { return explore({step, after(1)}).items; }
Approx near(double number) { return Approx(number).epsilon(1e-12); }

TEST_CASE("a pick lands where the running weight passes its share") {
  const auto [weights, share, position] = GENERATE(table<Floats, double, double>({
      {{0, 1, 3, 0}, 0, 2},
      {{0, 1, 3, 0}, 0.24, 2},
      {{0, 1, 3, 0}, 0.25, 3},
      {{0, 1, 3, 0}, 1, 3},
      {{}, 0.5, kNan},
      {{0, 0}, 0.5, kNan},
      {{2, -1}, 0.5, kNan},
      {{1, kInf}, 0.5, kNan},
      {{1, kNan}, 0.5, kNan},
  }));
  Caller caller;
  const auto totals =
      caller.call(Routine::RunningWeights, {address(weights), std::ssize(weights)}, 2);
  CHECK(same(caller.number(Routine::PickPosition, {totals[0], totals[1], bits(share)}), position));
}

TEST_CASE("a weighted percentile is the first value that reaches the fraction") {
  const Floats pairs{30, 0.2, 10, 0.7, 5, 0, 20, 0.1};
  const auto [count, fraction, value] = GENERATE(table<Word, double, double>({{4, 0, 10},
                                                                              {4, 0.7, 10},
                                                                              {4, 0.8, 20},
                                                                              {4, 0.81, 30},
                                                                              {4, 1, 30},
                                                                              {4, 2, kNan},
                                                                              {0, 1, kNan}}));
  CHECK(same(Caller().number(Routine::WeightedPercentile, {address(pairs), count, bits(fraction)}),
             value));
}

TEST_CASE("each draw falls every way that it can") {
  CHECK(once([](auto& t) { return t.chance(1, 0.25); }) == Items{{0, 0.75}, {1, 0.25}});
  CHECK(once([](auto& t) { return t.chance(1, 7) + t.chance(2, -1) + t.chance(3, kNan); }) ==
        Items{{1, 1}});
  CHECK(once([](auto& t) { return t.pick(1, {1, 0, 3}); }) == Items{{1, 0.25}, {3, 0.75}});
  CHECK(once([](auto& t) { return t.roll(1, 2, 2); }) == Items{{2, 0.25}, {3, 0.5}, {4, 0.25}});
  CHECK(once([](auto& t) { return t.roll(1, 0, 6) + t.roll(2, 3, 1); }) == Items{{3, 1}});
  CHECK(once([](auto& t) { return t.roll(1, 40, 6); }).at(40) == near(std::pow(6, -40)));
}

TEST_CASE("a place falls the same way when it is asked again") {
  CHECK(once([](auto& t) { return t.roll(1, 1, 4) - t.roll(1, 1, 4); }) == Items{{0, 1}});
}

TEST_CASE("states that agree to 12 digits are merged") {
  CHECK(once([](auto& t) { return t.chance(1, 0.5) != 0 ? 0.3 : 0.1 + 0.2; }) == Items{{0.3, 1}});
  const Items stepped =
      explore({[](auto& t) { return t.x + t.roll(1, 1, 20) + t.roll(2, 1, 20); }, after(15)}).items;
  const Items rolled = once([](auto& t) { return t.roll(1, 30, 20); });
  REQUIRE(stepped.size() == 571);
  for (const auto& [total, probability] : rolled) CHECK(stepped.at(total) == near(probability));
}

TEST_CASE("a sim with no last step stops when almost nothing is unfinished") {
  const Answer ruin = explore({[](auto& t) { return t.x + 2 * t.chance(1, 0.5) - 1; },
                               [](auto& t) { return t.x == 0 || t.x == 50; }},
                              15);
  CHECK(ruin.status == OutcomesStatus::Done);
  CHECK(ruin.items.at(50) == Approx(0.3).epsilon(1e-11));
}

TEST_CASE("an exploration that cannot finish says why and where") {
  const Formula count_up = [](auto& t) { return t.x + 1; };
  CHECK(explore({count_up, after(5)}, 10, 5).items == Items{{15, 1}});
  const Answer late = explore({count_up, after(6)}, 10, 5);
  CHECK(late.status == OutcomesStatus::TooManySteps);
  CHECK(late.items == Items{{15, 5}});

  const Answer endless = explore({[](auto& t) { return t.x + t.roll(1, 1, 6); }, after(kInf)});
  CHECK(endless.status == OutcomesStatus::TooManySteps);
  CHECK(endless.items.begin()->second == 100'000);

  const Answer fault = explore({[](auto& t) { return t.x - t.pick(1, {t.x}); }, after(9)}, 3);
  CHECK(fault.status == OutcomesStatus::Fault);
  CHECK(fault.items == Items{{0, 3}});
  CHECK(explore({[](auto& t) { return t.roll(1, -1, kNan); }, after(1)}).status ==
        OutcomesStatus::Fault);
}

TEST_CASE("too many states or paths are refused") {
  const Formula many_states = [](auto& t) { return 200 * t.x + t.roll(1, 1, 200); };
  const Formula many_paths = [](auto& t) {
    double heads = 0;
    for (Word place = 0; place < 100; ++place) heads += t.chance(place, 0.5);
    return heads;
  };
  CHECK(explore({many_states, after(3)}).status == OutcomesStatus::TooManyStates);
  CHECK(explore({many_paths, after(1)}).status == OutcomesStatus::TooManyPaths);
}

}  // namespace
}  // namespace tare::testing
