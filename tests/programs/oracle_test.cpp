// Holds both engines to the oracle on random programs, before and after a knob is set.
#include "oracle.h"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "exact_text.h"
#include "program_options.h"
#include "random_program.h"
#include "runtime/analysis/check/checks.h"

namespace tare::test {
namespace {

using oracle::Answer;
using oracle::Datum;
using oracle::Kind;
using oracle::Verdict;

// Stands for `tare check` among the formulas.
constexpr std::string_view kChecks = "the checks";

struct Question {
  std::string formula;
  Answer expected;
};

struct Tally {
  uint64_t values = 0;  // cells, `let`s and checks that the oracle answers
  uint64_t faults = 0;
  uint64_t unsure = 0;
  bool is_typical = false;  // of enough programs for the shares to mean something

  void count(const Answer& answer) {
    ++(answer.verdict == Verdict::Sound   ? values
       : answer.verdict == Verdict::Fault ? faults
                                          : unsure);
  }
};

// A fault belongs to its cell, so a column with one is also asked for in parts: for the first fault
// and the last alone, and for the first few runs of sound cells.
void ask_in_parts(const std::string& table, const std::string& column,
                  const std::vector<Answer>& cells, std::vector<Question>& questions) {
  const auto part = [&](const std::string& rows) {
    return fmt::format("[r.{} for r in {} where {}]", column, table, rows);
  };
  std::string runs = "false";
  oracle::Data sound;
  std::vector<size_t> faults;
  for (size_t row = 0, count = 0; row < cells.size(); ++row) {
    if (cells[row].verdict == Verdict::Fault) faults.push_back(row + 1);
    if (cells[row].verdict != Verdict::Sound || ++count > 8) continue;
    const size_t first = row;
    while (row + 1 < cells.size() && cells[row + 1].verdict == Verdict::Sound) ++row;
    for (size_t at = first; at <= row; ++at) sound.push_back(cells[at].datum);
    runs += fmt::format(" or position(r) between {} and {}", first + 1, row + 1);
  }
  if (!sound.empty()) questions.push_back({part(runs), {Verdict::Sound, oracle::of_list(sound)}});
  if (faults.size() > 2) faults = {faults.front(), faults.back()};
  for (const size_t row : faults)
    questions.push_back({part(fmt::format("position(r) == {}", row)), {Verdict::Fault, {}}});
}

std::vector<Question> questions_about(const RandomProgram& program, oracle::Oracle& oracle,
                                      Tally& tally) {
  std::vector<Question> questions;
  for (const std::string& formula : program.formulas) {
    const Answer whole = oracle.answer(formula);
    questions.push_back({formula, whole});
    const size_t dot = formula.find('.');
    if (dot == std::string::npos) {
      tally.count(whole);
      continue;
    }
    const std::string table = formula.substr(0, dot);
    const std::string column = formula.substr(dot + 1);
    const std::vector<Answer> cells = oracle.cells(table, column);
    for (const Answer& cell : cells) tally.count(cell);
    if (whole.verdict != Verdict::Sound) ask_in_parts(table, column, cells, questions);
    if (cells.empty()) continue;
    // One cell alone has a plan of its own.
    const size_t row = questions.size() % cells.size();
    questions.push_back(
        {fmt::format("[r for r in {}][{}].{}", table, row + 1, column), cells[row]});
  }
  questions.push_back({std::string(kChecks), oracle.check()});
  tally.count(questions.back().expected);
  std::erase_if(questions,
                [](const Question& it) { return it.expected.verdict == Verdict::Unsure; });
  return questions;
}

// Empty for a fault. Any other error is the test's to report.
std::optional<Value> reply_to(Evaluation& evaluation, const std::string& formula) {
  const auto compiled = formula == kChecks ? nullptr : evaluation.compile(formula);
  try {
    if (compiled) return evaluation.evaluate(compiled).value;
    List results;
    for (const CheckResult& result : run_checks(evaluation, 1)) {
      List counts;
      for (const int64_t count : {result.rows, result.failed, result.waived, result.skipped})
        counts.emplace_back(static_cast<double>(count));
      results.emplace_back(counts);
    }
    return results;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// The oracle's answer as a result. A number is the one in its range that is nearest to `given`.
Value nearest(const Datum& datum, const Value& given) {
  switch (datum.kind) {
    case Kind::Missing:
      return {};
    case Kind::Number:
      if (!given.is<double>() || std::isnan(given.as<double>())) return datum.number.low;
      return std::clamp(given.as<double>(), datum.number.low, datum.number.high) + 0.0;
    case Kind::Bool:
      return datum.truth;
    case Kind::Text:
      return datum.text;
    case Kind::Row:
      return datum.table->cells.at("id")[datum.row]->datum.text;
    case Kind::List:
      break;
  }
  const Value nothing;
  List items;
  for (const Datum& item : *datum.items) {
    const bool is_given = given.is<List>() && items.size() < given.as<List>().size();
    items.push_back(nearest(item, is_given ? given.as<List>()[items.size()] : nothing));
  }
  return items;
}

// The first disagreement, or nothing. The first engine is held to the oracle, and the rest to its
// bits.
std::string disagreement(const std::vector<Question>& questions,
                         const std::vector<std::unique_ptr<Evaluation>>& engines) {
  const auto shown = [](const std::optional<Value>& it) {
    return it ? exact_text(*it) : "a fault";
  };
  for (const auto& [formula, expected] : questions) {
    const std::optional<Value> reply = reply_to(*engines.front(), formula);
    const std::string interpreter = shown(reply);
    const std::string jit =
        engines.size() > 1 ? shown(reply_to(*engines.back(), formula)) : interpreter;
    const std::string right = expected.verdict == Verdict::Fault
                                  ? shown({})
                                  : shown(nearest(expected.datum, reply.value_or(Value())));
    if (interpreter != right)
      return fmt::format("{}\noracle:      {}\ninterpreter: {}", formula, right, interpreter);
    if (jit != interpreter)
      return fmt::format("{}\ninterpreter: {}\nJIT:         {}", formula, interpreter, jit);
  }
  return "";
}

void compare_with_oracle(uint64_t seed, const RandomProgram& program,
                         const std::vector<EvaluationOptions>& ways, Tally& tally) {
  INFO("seed " << seed << ", then " << program.knob << " = " << program.knob_value << "\n"
               << program.text);
  bool is_changed = false;
  std::string problem;
  try {
    const auto model = compile_model("random.tare", program.text);
    std::vector<std::unique_ptr<Evaluation>> engines;
    for (const EvaluationOptions& way : ways)
      engines.push_back(std::make_unique<Evaluation>(model, way));
    oracle::Oracle before(program.text);
    problem = disagreement(questions_about(program, before, tally), engines);
    if (problem.empty()) {
      is_changed = true;
      for (const auto& engine : engines) engine->set(program.knob, program.knob_value);
      oracle::Oracle after(program.changed_text);
      problem = disagreement(questions_about(program, after, tally), engines);
    }
  } catch (const std::exception& error) {
    problem = error.what();
  }
  if (!problem.empty()) FAIL_CHECK((is_changed ? "after the change: " : "at first: ") << problem);
}

uint64_t setting(const char* variable, uint64_t otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::stoull(value) : otherwise;
}

Tally compare_on(RandomProgram (*generate)(uint64_t seed), uint64_t usual_count) {
  const uint64_t first = setting("TARE_SEED", 0);
  const uint64_t count = setting("TARE_PROGRAMS", usual_count);
  const uint64_t jit_every = setting("TARE_JIT_EVERY", 50);
  const std::vector<EvaluationOptions> widths = jit_at_each_width();
  Tally tally;
  uint64_t compiled = 0;
  for (uint64_t seed = first; seed < first + count; ++seed) {
    std::vector ways{interpreted()};
    // Counted along a diagonal, since the kind of program goes by the seed's remainders.
    if (jit_every > 0 && (seed + seed / jit_every) % jit_every == 0) {
      ways.push_back(widths[seed / jit_every % widths.size()]);
      ++compiled;
    }
    compare_with_oracle(seed, generate(seed), ways, tally);
  }
  fmt::print("{} programs, {} also on the JIT: {} values, {} faults, {} left open\n", count,
             compiled, tally.values, tally.faults, tally.unsure);
  tally.is_typical = count >= 100;
  return tally;
}

TEST_CASE("the engines agree with the oracle on random programs", "[oracle]") {
  const Tally tally = compare_on(random_program, 400);
  if (!tally.is_typical) return;
  CHECK(tally.faults > tally.values / 200);
  CHECK(tally.faults < tally.values / 2);
  CHECK(tally.unsure < tally.values / 20);
}

TEST_CASE("a look-up neither makes a fault nor hides one in a row that it finds", "[searches]") {
  const Tally tally = compare_on(random_searches, 150);
  if (!tally.is_typical) return;
  CHECK(tally.faults > tally.values / 20);
  CHECK(tally.faults < tally.values);
  CHECK(tally.unsure < tally.values / 2);
}

TEST_CASE("the engines agree with the oracle on sims with groups and statements", "[sims]") {
  const Tally tally = compare_on(random_sims, 100);
  if (!tally.is_typical) return;
  CHECK(tally.faults > 0);
  CHECK(tally.faults < tally.values / 4);
  CHECK(tally.unsure < tally.values / 5);
}

}  // namespace
}  // namespace tare::test
