// Runs the search, judges what it found, and tries other starts that may do better.
#include "runtime/engine/least_squares/fit.h"

#include "runtime/engine/least_squares/dips.h"
#include "runtime/engine/least_squares/search.h"
#include "runtime/engine/least_squares/sparse_model.h"
#include "runtime/engine/least_squares/statistics.h"
#include "support/values/tolerance.h"

namespace tare::fit {
namespace {

// A bound settles a param only by holding it back, and an exact fit pushes against none.
std::vector<size_t> undetermined_params(const Problem& problem, const Search& search) {
  const std::vector<size_t> free = search.free_params();
  const bool exact = search.exact();
  std::vector<size_t> open;
  for (size_t j = 0; j < problem.start.size(); ++j) {
    if (problem.bounds[j].low == problem.bounds[j].high) continue;
    if (exact || search.model().effect(j) == 0 || std::ranges::binary_search(free, j))
      open.push_back(j);
  }
  return search.model().undetermined(open, 1);
}

// A stat that is worth nothing would otherwise be priced at something like -6e-16.
void zero_noise(Solution& solution, const Problem& problem, const Search& search) {
  const double noise = 1e-13 * search.slopes().magnitude();
  for (size_t j = 0; j < solution.params.size(); ++j) {
    const double found = solution.params[j];
    if (found == 0 || std::abs(found) * search.model().effect(j) > noise ||
        problem.bounds[j].low > 0 || problem.bounds[j].high < 0)
      continue;
    solution.params[j] = 0;
    Column residuals(solution.residuals.size());
    // Each equation is asked, since one with large numbers hides what the others can tell.
    bool is_same = problem.residuals(solution.params, residuals);
    for (size_t i = 0; is_same && i < residuals.size(); ++i) {
      const double target = problem.targets[i];
      is_same = std::abs(residuals[i]) - std::abs(solution.residuals[i]) <=
                (target == 0 ? noise : tolerance(target, 0));
    }
    if (is_same) {
      solution.residuals = std::move(residuals);
    } else {
      solution.params[j] = found;
    }
  }
}

Solution solve_from_start(const Problem& problem, Workers& workers) {
  Search search(problem, workers);
  const bool rested = search.run();
  Solution solution;
  solution.params = search.point().params;
  solution.errors.resize(problem.start.size());
  solution.blamed = undetermined_params(problem, search);
  if (!rested) {
    solution.status = Status::NotConverged;
    solution.blamed = search.restless_params();
  } else if (!solution.blamed.empty()) {
    solution.status = Status::Undetermined;
    if (problem.has_row_params)
      solution.tangles =
          tangles(search.slopes().as_rows(), search.slopes().noise(), solution.blamed);
  }
  solution.residuals = std::move(search.point().residuals);
  if (solution.status != Status::Found) return solution;
  add_statistics(solution, problem, search, workers);
  zero_noise(solution, problem, search);
  return solution;
}

bool is_better(const Problem& problem, const Solution& next, const Solution& best,
               Workers& workers) {
  return next.status == Status::Found && cost_of(problem, next.residuals, workers) <
                                             0.999 * cost_of(problem, best.residuals, workers);
}

Solution solve_from_some_start(const Problem& problem, Workers& workers) {
  Solution first = solve_from_start(problem, workers);
  if (first.status == Status::Found || problem.targets.size() < problem.start.size()) return first;
  // A start may lie where the model is flat, or where two params play the same part. The shifts
  // differ from param to param to part such twins.
  Problem other = problem;
  Column residuals(problem.targets.size());
  for (const double factor : {0.5, 0.01, -0.1, 10.0, 1000.0}) {
    for (const size_t j : first.blamed) {
      const double from = problem.start[j] == 0 ? 1 : problem.start[j];
      other.start[j] = std::clamp(from * factor / static_cast<double>(j + 1), problem.bounds[j].low,
                                  problem.bounds[j].high);
    }
    if (!problem.residuals(other.start, residuals)) continue;
    Solution next = solve_from_start(other, workers);
    if (is_better(problem, next, first, workers)) return next;
  }
  return first;
}

}  // namespace

Solution solve(const Problem& problem, Workers& workers) {
  Solution best = solve_from_some_start(problem, workers);
  if (best.status != Status::Found) return best;
  for (Column& start : other_dips(problem, best, workers)) {
    Problem other = problem;
    other.start = std::move(start);
    Solution next = solve_from_start(other, workers);
    if (is_better(problem, next, best, workers)) best = std::move(next);
  }
  return best;
}

}  // namespace tare::fit
