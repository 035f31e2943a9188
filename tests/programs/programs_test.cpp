// Holds the engines, the planner's rewrites and re-evaluation to each other on whole programs.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "exact_text.h"
#include "program_options.h"
#include "random_program.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/session/evaluation.h"

namespace tare::test {
namespace {

std::string checks_text(Evaluation& evaluation) {
  std::string text;
  for (const CheckResult& result : run_checks(evaluation, 3)) {
    text +=
        fmt::format("{} rows, {} failed, {} skipped\n", result.rows, result.failed, result.skipped);
    for (const CheckFailure& failure : result.failures)
      text += fmt::format("{}: {}\n", failure.key, failure.message());
  }
  return text;
}

struct Outcome {
  std::vector<std::string> answers;  // for each formula, then for the checks
  bool has_error = false;
};

Outcome outcome_of(Evaluation& evaluation, const RandomProgram& program) {
  Outcome outcome;
  const auto record = [&](const auto& answer) {
    try {
      outcome.answers.push_back(answer());
    } catch (const Error& error) {
      outcome.answers.emplace_back(error.what());
      outcome.has_error = true;
    }
  };
  for (const std::string& formula : program.formulas)
    record([&] { return formula + " = " + exact_text(evaluation.evaluate(formula).value); });
  record([&] { return checks_text(evaluation); });
  return outcome;
}

// `other` gets each program and an evaluation that has run it, and returns two outcomes to compare.
template <class Other>
void compare_programs(uint64_t first_seed, uint64_t count, const Other& other) {
  uint64_t without_error = 0;
  for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    const RandomProgram program = random_program(seed);
    INFO("seed " << seed << ", knob " << program.knob << " = " << program.knob_value << "\n"
                 << program.text);
    std::shared_ptr<const Model> model;
    CHECK_NOTHROW(model = compile_model("random.tare", program.text));
    if (!model) continue;
    const auto [left, right] = other(program, model);
    without_error += left.has_error ? 0 : 1;
    const auto [one, two] = std::ranges::mismatch(left.answers, right.answers);
    if (one != left.answers.end()) CHECK(*one == *two);
  }
  CHECK(without_error > count / 3);
  CHECK(without_error < count);
}

Outcome fresh_outcome(const RandomProgram& program, const std::shared_ptr<const Model>& model,
                      const EvaluationOptions& options) {
  Evaluation evaluation(model, options);
  return outcome_of(evaluation, program);
}

TEST_CASE("the JIT agrees with the interpreter on random programs") {
  const std::vector<EvaluationOptions> widths = jit_at_each_width();
  size_t turn = 0;
  compare_programs(0, 12, [&](const RandomProgram& program, const auto& model) {
    return std::pair{fresh_outcome(program, model, interpreted()),
                     fresh_outcome(program, model, widths[turn++ % widths.size()])};
  });
}

TEST_CASE("rewrites change no result of a random program") {
  compare_programs(1000, 200, [](const RandomProgram& program, const auto& model) {
    return std::pair{fresh_outcome(program, model, interpreted()),
                     fresh_outcome(program, model, interpreted(false))};
  });
}

TEST_CASE("setting a knob gives what a file with that value gives") {
  compare_programs(2000, 200, [](const RandomProgram& program, const auto& model) {
    Evaluation evaluation(model, interpreted());
    outcome_of(evaluation, program);
    evaluation.set(program.knob, program.knob_value);
    return std::pair{
        outcome_of(evaluation, program),
        fresh_outcome(program, compile_model("random.tare", program.changed_text), interpreted())};
  });
}

TEST_CASE("a total has the same bits whether or not its inner loop is rewritten away") {
  const auto model = compile_model("levels.tare", R"(
    table levels for level in 1..500 { band = mod(level, 7) }
    let total = sum(sum(sqrt(b.level) for b in levels where b.band == a.band) for a in levels))");
  CHECK(exact_text(Evaluation(model, interpreted()).evaluate("total").value) ==
        exact_text(Evaluation(model, interpreted(false)).evaluate("total").value));
}

constexpr std::string_view kArmy = R"(
table units {
  key id
  hp: number
  race: text
  friend: row of units
  | id | hp | race | friend |
  | a  | 1  | orc  | b      |
  | b  | 4  | orc  | c      |
  | c  | 8  | elf  | b      |
  relative = hp / median(units.hp)
  race_hp = sum(u.hp for u in units where u.race == race)
  lead = sum(max(hp - u.hp, 0) for u in units where u.race == race)
  peer_hp = sum(u.hp for u in units where u.race == race and friend == u.friend)
  best_hp = argmax(u.hp for u in units where u.race == race).hp
  friend_hp = median(u.hp + friend.hp for u in units where u.friend == self) ?? 0
})";

std::string plan_of(std::string_view formula, std::string_view expected, bool rewrites) {
  std::string plan;
  EvaluationOptions options = interpreted(rewrites);
  options.dump = Dump::Plan;
  options.write_dump = [&](std::string_view text) { plan += text; };
  Evaluation evaluation(compile_model("army.tare", kArmy), options);
  CHECK(exact_text(evaluation.evaluate(formula).value) == expected);
  return plan;
}

TEST_CASE("a value that is the same for every row is worked out once") {
  const std::string plan = plan_of("units.relative", "0.25 1 2 ", true);
  CHECK_THAT(plan, Catch::Contains("(units.relative): work out once"));
  CHECK_THAT(plan, !Catch::Contains("a nested loop"));
}

TEST_CASE("a total over the rows that differ, are less or are listed goes through no rows twice") {
  const auto [formula, expected] = GENERATE(table<std::string, std::string>({
      {"sum(o.hp for o in units where o != u)", "12 9 5 "},
      {"sum(o.hp for o in units where o.race == u.race and o != u)", "4 1 0 "},
      {"count(o for o in units where o.hp < u.hp)", "0 1 2 "},
      {"sum(o.hp for o in units where o.race == u.race or o.friend == u)", "5 13 12 "},
      {"count(o for o in units where u in [o, o.friend])", "1 3 2 "},
      {"percentile(units.hp, u.hp / 8)", "1.75 4 8 "},
  }));
  const std::string each = "[" + formula + " for u in units]";
  CHECK_THAT(plan_of(each, expected, true), !Catch::Contains("a nested loop"));
  plan_of(each, expected, false);
}

TEST_CASE("work shared by a group reads no row beyond its table") {
  Evaluation evaluation(compile_model("army.tare", kArmy), interpreted());
  CHECK(exact_text(evaluation.evaluate("units.friend_hp").value) == "0 12.5 8 ");
  for (const StageTiming& timing : evaluation.timings()) CHECK(timing.items <= 3);
}

constexpr std::string_view kTournament = R"(
param boost = 1
table units for id in 1..12 { hp = 20 + id * boost }
sim duel(a, b) {
  start { left = b.hp }
  step { left = left - uniform(1, a.hp / 4) }
  until left <= 0
}
table duels for a in units for b in units where a != b {
  fights = trials(duel(a, b), 1000)
  overkill = mean(0 - f.left for f in fights)
  lead = overkill - duels[b, a].overkill
  ranked = count(u for u in units where u.hp / 10 < lead) + (previous(self).lead ?? 0)
})";

int64_t items_run(const Evaluation& evaluation) {
  int64_t items = 0;
  for (const StageTiming& timing : evaluation.timings()) items += timing.items;
  return items;
}

TEST_CASE("one cell is worked out without its column, and has the same bits") {
  const auto model = compile_model("duels.tare", kTournament);
  const auto [formula, duels_needed] =
      GENERATE(table<std::string, int64_t>({{"duels[2, 7].overkill", 1},
                                            {"duels[2, 7].lead", 2},
                                            {"duels[2, 7].ranked", 4},
                                            {"find(duels, 3, 3 * boost).overkill ?? 0", 0}}));
  Evaluation alone(model, interpreted());
  Evaluation whole(model, interpreted(false));
  CHECK(exact_text(alone.evaluate(formula).value) == exact_text(whole.evaluate(formula).value));
  CHECK(items_run(alone) / 1000 == duels_needed);
  CHECK(items_run(whole) / 1000 >= 132);
  alone.set("boost", 2);
  whole.set("boost", 2);
  CHECK(exact_text(alone.evaluate(formula).value) == exact_text(whole.evaluate(formula).value));
}

TEST_CASE("a column that is asked for in many rows is stored") {
  const auto model = compile_model("duels.tare", kTournament);
  Evaluation by_cell(model, interpreted());
  const List column = Evaluation(model, interpreted()).evaluate("duels.ranked").value.as<List>();
  size_t row = 0;
  for (int a = 1; a <= 12; ++a) {
    for (int b = 1; b <= 12; ++b) {
      if (a == b) continue;
      const std::string cell = fmt::format("duels[{}, {}].ranked", a, b);
      CHECK(exact_text(by_cell.evaluate(cell).value) == exact_text(column[row++]));
    }
  }
  CHECK(items_run(by_cell) / 1000 < 132 + 2 * 16);
}

TEST_CASE("a cell that fans out over rows takes few more stages than its columns") {
  std::string rules = "table t for i in 1..99 {\nc0 = i\n";
  for (int at = 1; at <= 40; ++at) {
    rules += fmt::format(
        "c{0} = sum(0 for j in 1..i) + ((previous(self).c{1} ?? 0) + (next(self).c{1} ?? 0)) / 2\n",
        at, at - 1);
  }
  const auto model = compile_model("fan.tare", rules + "}");
  Evaluation alone(model, interpreted());
  Evaluation whole(model, interpreted(false));
  CHECK(exact_text(alone.evaluate("t[50].c40").value) == "50");
  CHECK(exact_text(whole.evaluate("t[50].c40").value) == "50");
  CHECK(alone.timings().size() < whole.timings().size() + 3 * size_t{64});
}

TEST_CASE("several equalities make one key") {
  const std::string plan = plan_of("units.peer_hp", "1 4 8 ", true);
  CHECK_THAT(plan, Catch::Contains("a group-by"));
  CHECK_THAT(plan, !Catch::Contains("a nested loop"));
}

TEST_CASE("the best of a group is searched for once for each group") {
  const std::string plan = plan_of("units.best_hp", "4 4 8 ", true);
  CHECK_THAT(plan, !Catch::Matches(R"([^]*the rows of units\n  with [^\n]*a nested loop[^]*)"));
}

TEST_CASE("an equality filter becomes a group-by or an index") {
  const auto [formula, values, choice] = GENERATE(table<std::string, std::string, std::string>(
      {{"units.race_hp", "5 5 8 ", "a group-by"},
       {"units.lead", "0 3 0 ", "an index of rows by group"}}));
  CHECK_THAT(plan_of(formula, values, true), Catch::Contains(choice));
  CHECK_THAT(plan_of(formula, values, false), !Catch::Contains(choice));
}

}  // namespace
}  // namespace tare::test
