// The solver on problems with known answers.
#include <catch2/catch.hpp>
#include <cmath>

#include "runtime/engine/least_squares/fit.h"

namespace tare::fit {
namespace {

using Numbers = std::vector<double>;
using Params = std::span<const double>;
using Model = std::function<double(Params, double)>;

// The model is given the row's number, from 1.
Problem problem_of(const Model& model, const Numbers& start, const Numbers& targets) {
  Problem problem;
  problem.start = start;
  problem.bounds.assign(start.size(), {-HUGE_VAL, HUGE_VAL});
  problem.targets = targets;
  problem.residuals = [=](Params params, std::span<double> residuals) {
    for (size_t i = 0; i < targets.size(); ++i) {
      residuals[i] = model(params, static_cast<double>(i + 1)) - targets[i];
      if (!std::isfinite(residuals[i])) return false;
    }
    return true;
  };
  return problem;
}

Numbers sample(const Model& model, const Numbers& truth, int rows, double noise = 0) {
  Numbers targets;
  for (int x = 1; x <= rows; ++x)
    targets.push_back(model(truth, x) + noise * std::sin(1.0 * x * x));
  return targets;
}

Solution solved(const Problem& problem, int threads = 1) {
  Workers workers(threads);
  return solve(problem, workers);
}

void expect(const Solution& solution, const Numbers& truth, double tolerance) {
  CHECK(solution.status == Status::Found);
  for (size_t j = 0; j < truth.size(); ++j) {
    CHECK(solution.params[j] ==
          Approx(truth[j]).epsilon(tolerance).margin(truth[j] == 0 ? tolerance : 0));
  }
}

double constant(Params p, double) { return p[0]; }
double line(Params p, double x) { return p[0] + p[1] * x; }
double power(Params p, double x) { return p[0] * std::pow(x, p[1]); }
double growth(Params p, double x) { return p[0] * std::exp(p[1] * x); }
double lopsided(Params p, double x) { return p[0] * 1e9 * x + p[1] * 1e-9 * x * x; }

TEST_CASE("equations that can hold are solved exactly") {
  struct Case {
    const char* name;
    Model model;
    Numbers start, truth;
    int rows = 20;
  };
  const std::vector<Case> cases = {
      {"two rows", line, {1, 1}, {5.25, 0.18}, 2},
      {"an answer of zero", line, {1, 1}, {0, 3}},
      {"badly scaled", lopsided, {1, 1}, {2e-9, 3e9}},
      {"badly scaled from zero", lopsided, {0, 0}, {2e-9, 3e9}},
      {"power", power, {1, 1}, {120, 2.7}},
      {"power from zero", power, {0, 0}, {120, 2.7}},
      {"growth", growth, {1, 1}, {50, 0.07}, 60},
      {"decay", growth, {1, 1}, {900, -0.3}},
      {"tiny rate", [](Params p, double x) { return growth(p, x * 1e8); }, {1, 0}, {4, 1e-9}},
      {"valley",
       [](Params p, double x) { return x == 1 ? 10 * (p[1] - p[0] * p[0]) : 1 - p[0]; },
       {-1.2, 1},
       {1, 1},
       2},
      {"undefined nearby", [](Params p, double x) { return std::log(p[0] * x); }, {100}, {1e-3}},
      {"saturating", [](Params p, double x) { return p[0] * x / (x + p[1]); }, {1, 1}, {300, 50}},
      {"product from zero",
       [](Params p, double x) { return p[0] * p[1] * (1 + x * std::abs(p[1])); },
       {0, 0},
       {3, 2}},
  };
  for (const Case& each : cases) {
    INFO(each.name);
    expect(solved(problem_of(each.model, each.start, sample(each.model, each.truth, each.rows))),
           each.truth, 1e-12);
  }
}

TEST_CASE("a line has the textbook's errors") {
  const Solution solution = solved(problem_of(line, {1, 1}, {2, 4, 5, 4, 5}));
  expect(solution, {2.2, 0.6}, 1e-10);
  CHECK(solution.errors[0].value_or(0) == Approx(std::sqrt(0.88)));
  CHECK(solution.errors[1].value_or(0) == Approx(std::sqrt(0.08)));
  CHECK_THAT(solution.left_out_residuals, Catch::Approx(Numbers{2, -6.0 / 7, -1.25, 6.0 / 7, 0.5}));
  const Solution exact = solved(problem_of(line, {1, 1}, {2, 4}));
  CHECK(!exact.errors[0]);
  CHECK(exact.left_out_residuals.empty());
}

TEST_CASE("a row's equations are left out together") {
  Problem problem = problem_of(constant, {1}, {1, 3, 10, 20});
  problem.equations_per_row = 2;
  CHECK_THAT(solved(problem).left_out_residuals, Catch::Approx(Numbers{14, 12, -8, -18}));
}

TEST_CASE("a bound holds one param and the others adapt") {
  Problem problem = problem_of(line, {1, 0}, {2, 4, 5, 4, 5});
  problem.bounds[1] = {0, 0.5};
  const Solution solution = solved(problem);
  expect(solution, {2.5, 0.5}, 1e-10);
  CHECK(solution.errors[0]);
  CHECK(!solution.errors[1]);
}

TEST_CASE("the absolute loss ignores outliers") {
  Problem median = problem_of(constant, {1}, {1, 2, 100});
  median.absolute = true;
  expect(solved(median), {2}, 1e-7);
  for (const Model& model : {Model(line), Model(power)}) {
    Numbers targets = sample(model, {12, 1.5}, GENERATE(30, 3000));
    targets[3] += 5000;
    targets[17] -= 300;
    Problem problem = problem_of(model, {1, 1}, targets);
    problem.absolute = true;
    const Solution solution = solved(problem);
    expect(solution, {12, 1.5}, 1e-7);
    CHECK(solution.left_out_residuals.at(3) == Approx(-5000).epsilon(0.01));
  }
}

TEST_CASE("params that the rows cannot determine are named") {
  struct Case {
    const char* name;
    Model model;
    int rows;
    std::vector<size_t> blamed;
  };
  const std::vector<Case> cases = {
      {"one row",
       [](Params p, double) { return p[0] * (150 + 80 * p[1] + 210 * p[2]); },
       1,
       {0, 1, 2}},
      {"in proportion",
       [](Params p, double x) { return p[0] * 10 * x + p[1] + p[2] * 5 * x; },
       9,
       {0, 2}},
      {"a product", [](Params p, double x) { return p[0] + p[1] * std::exp(p[2]) * x; }, 9, {1, 2}},
      {"unused", line, 9, {2}},
      {"rounded", [](Params p, double x) { return line(p, x) + std::round(p[2] * x * x); }, 9, {2}},
      {"on a stair's edge",
       [](Params p, double x) { return line(p, x) + std::ceil(p[2] * x * x); },
       9,
       {2}},
  };
  for (const Case& each : cases) {
    INFO(each.name);
    const Solution solution =
        solved(problem_of(each.model, {1, 1, 1}, sample(line, {30, 7}, each.rows, 1)));
    CHECK(solution.status == Status::Undetermined);
    CHECK(solution.blamed == each.blamed);
  }
}

TEST_CASE("an answer at infinity is no answer") {
  const Solution solution =
      solved(problem_of([](Params p, double) { return 1 / p[0]; }, {1}, {0, 0}));
  CHECK(solution.status != Status::Found);
  CHECK(solution.blamed == std::vector<size_t>{0});
}

TEST_CASE("many rows take few calls and give the same bits on any number of threads") {
  const Model model = [](Params p, double x) {
    return p[0] * std::pow(1 + std::fmod(x, 97), p[1]) +
           p[2] * std::pow(1 + std::fmod(x, 41), p[3]) + p[4];
  };
  const Numbers truth = {3, 1.3, 8, 0.7, 20};
  Problem problem = problem_of(model, Numbers(5, 1), sample(model, truth, 60'000, 1));
  int calls = 0;
  problem.residuals = [&calls, inner = problem.residuals](Params params, std::span<double> out) {
    ++calls;
    return inner(params, out);
  };
  const Solution alone = solved(problem);
  CHECK(calls < 70);
  expect(alone, truth, 1e-2);
  CHECK(solved(problem, 3).params == alone.params);
}

}  // namespace
}  // namespace tare::fit
