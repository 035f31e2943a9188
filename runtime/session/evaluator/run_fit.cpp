// Hands one fit to the solver, and says what came of it in the designer's terms.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compiler/terms/layout.h"
#include "runtime/engine/least_squares/fit.h"
#include "runtime/engine/storage/column_bounds.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/evaluator/row_names.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"

namespace tare {
namespace {

constexpr size_t kWorstRows = 5;
constexpr size_t kRowsToDraw = 500;
// An equation that is off by less than this share of its sides counts as holding.
constexpr double kExactShare = 1e-9;
// A search that slides towards 0 ends nearer to it than this share of where it began.
constexpr double kVanishedShare = 1e-6;

double root_mean_square(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                   static_cast<double>(values.size()));
}

class FitRun {
 public:
  FitRun(Evaluator& evaluator, const Fit& fit, const Fits::Formulas& formulas,
         const std::set<int>& pinned)
      : evaluator_(evaluator),
        model_(evaluator.model()),
        fit_(fit),
        formulas_(formulas),
        name_(fit.span.one_line()) {
    std::ranges::copy_if(fit.params, std::back_inserter(free_),
                         [&](int param) { return !pinned.contains(param); });
  }

  FitResult run() {
    fit::Problem problem = problem_at_start();
    fit::Solution solution;
    if (free_.empty()) {
      solution.residuals.resize(problem.targets.size());
      problem.residuals({}, solution.residuals);
      solution.left_out_residuals = solution.residuals;
    } else {
      solution = fit::solve(problem, evaluator_.machinery().workers);
    }
    if (solution.status != fit::Status::Undetermined && only_zero_fits(problem, solution))
      throw Error(all_zero());
    if (solution.status != fit::Status::Found)
      throw Error(failure(solution, problem.targets.size()));
    set_params(solution.params);
    return result_of(problem, solution);
  }

 private:
  size_t equations() const { return fit_.equations.size(); }
  bool is_relative() const { return fit_.loss == "relative"; }

  void set_params(std::span<const double> values) {
    for (size_t at = 0; at < free_.size(); ++at)
      evaluator_.inputs().set_param(free_[at], {word_of(values[at])});
  }

  std::span<const double> numbers(const std::vector<Word>& list, size_t per_row) const {
    return {address_in<const double>(list[0]), list[1] * per_row};
  }

  fit::Problem problem_at_start() {
    fit::Problem problem{.absolute = fit_.loss == "absolute", .equations_per_row = equations()};
    for (const int index : free_) {
      const Definition& param = model_.params[index];
      const Interval range = param.knob.range.value_or(Interval{-plan::kInfinity, plan::kInfinity});
      const Interval& bounds = problem.bounds.emplace_back(
          Interval{param.type.size.to_base(range.low), param.type.size.to_base(range.high)});
      const double middle = (bounds.low + bounds.high) / 2;
      const double otherwise =
          std::isfinite(middle) ? middle
                                : std::clamp(param.type.size.to_base(1), bounds.low, bounds.high);
      problem.start.push_back(param.has_value()
                                  ? number_in(evaluator_.inputs()
                                                  .declared_param(static_cast<int>(
                                                      &param - evaluator_.model().params.data()))
                                                  .front())
                                  : otherwise);
    }
    set_params(problem.start);
    evaluator_.refresh();
    const std::span<const double> sides = sides_now();
    if (sides.empty()) {
      throw Error(
          error("this fit has no rows to learn from")
              .at(fit_.span)
              .suggest("its `where` leaves out every row, or a side is missing in all of them"));
    }
    for (size_t at = 0; at < sides.size(); at += 2) {
      if (!std::isfinite(sides[at] - sides[at + 1]) || (is_relative() && sides[at + 1] == 0))
        throw Error(unusable(miss(at / 2, sides)));
      problem.targets.push_back(is_relative() ? 1 : sides[at + 1]);
    }
    problem.residuals = [this](std::span<const double> params, std::span<double> out) {
      return residuals(params, out);
    };
    return problem;
  }

  std::span<const double> sides_now() {
    const Answer sides = evaluator_.ask(formulas_.sides, name_);
    if (!sides.fault) return numbers(sides.words, 2 * equations());
    throw Error(explain_fault(evaluator_, formulas_.sides, {})
                    .at(fit_.span, "at this fit's starting values"));
  }

  bool residuals(std::span<const double> params, std::span<double> out) {
    // Plans assume that a param is far from infinite.
    if (!std::ranges::all_of(params, [](double value) { return bounds_of_fitted().allows(value); }))
      return false;
    set_params(params);
    const Answer answer = evaluator_.ask(formulas_.residuals, name_);
    const std::span<const double> found = numbers(answer.words, equations());
    if (answer.fault || found.size() != out.size()) return false;
    std::ranges::copy(found, out.begin());
    return std::ranges::all_of(found, [](double residual) { return std::isfinite(residual); });
  }

  // Equations that only weigh params against each other always hold when all are 0, so that answer
  // says nothing. It does where a side is a known amount.
  bool only_zero_fits(const fit::Problem& problem, const fit::Solution& solution) {
    for (size_t at = 0; at < free_.size(); ++at) {
      const double start = problem.start[at] == 0 ? 1 : std::fabs(problem.start[at]);
      if (std::fabs(solution.params[at]) > kVanishedShare * start) return false;
    }
    const auto sides_at = [&](double value) {
      set_params(std::vector(free_.size(), value));
      const Answer answer = evaluator_.ask(formulas_.sides, name_);
      if (answer.fault) return std::vector<double>();
      const std::span<const double> sides = numbers(answer.words, 2 * equations());
      return std::vector(sides.begin(), sides.end());
    };
    const std::vector<double> at_zero = sides_at(0);
    const std::vector<double> at_one = sides_at(1);
    if (free_.empty() || at_zero.empty()) return false;
    for (size_t at = 0; at < at_zero.size(); at += 2) {
      const bool both_move = at_one.size() == at_zero.size() && at_one[at] != at_zero[at] &&
                             at_one[at + 1] != at_zero[at + 1];
      if (!nearly_equal(at_zero[at], at_zero[at + 1]) || (at_zero[at] != 0 && !both_move))
        return false;
    }
    return true;
  }

  Diagnostic all_zero() const {
    std::vector<std::string> names;
    names.reserve(free_.size());
    for (const int param : free_) names.push_back(model_.params[param].name);
    return error(fmt::format("the rows cannot determine {}: the equations hold only if {} 0",
                             list_names(names, "and", names.size()),
                             names.size() == 1 ? "it is" : "all are"))
        .at(fit_.span)
        .suggest(
            "nothing says how large the answer is; compare with a known amount, such as a "
            "cost, or give one param a value and fit the others");
  }

  // How far each residual moves with the last digits of the params. A side of 0 has no size of its
  // own to judge a miss by.
  std::vector<double> rounding_of(const fit::Solution& solution) {
    std::vector<double> rounding(solution.residuals.size());
    std::vector<double> nudged(rounding.size());
    for (size_t param = 0; param < free_.size(); ++param) {
      std::vector<double> params = solution.params;
      params[param] *= 1 + kExactShare;
      if (!residuals(params, nudged)) continue;
      for (size_t at = 0; at < nudged.size(); ++at)
        rounding[at] += std::fabs(nudged[at] - solution.residuals[at]);
    }
    set_params(solution.params);
    return rounding;
  }

  FitMiss miss(size_t equation, std::span<const double> sides) {
    FitMiss found{.left = sides[2 * equation],
                  .right = sides[(2 * equation) + 1],
                  .format = fit_.equations[equation % equations()].left->type.derived().format()};
    if (fit_.clauses.empty()) return found;
    std::vector<ExprPtr> variables;
    variables.reserve(fit_.clauses.size());
    for (const Clause& clause : fit_.clauses) variables.push_back(clause.variable);

    const size_t stride = plan::word_kinds(formulas_.rows->type.item()).size();
    const Word* const words = address_in(evaluator_.words_of(formulas_.rows, name_)[0]) +
                              (equation / equations() * stride);
    const Bindings bindings = bindings_of(variables, words);

    found.key = evaluator_.value_of(formulas_.key, name_, bindings).as<std::string>();
    const Type& first = variables.front()->type;
    if (variables.size() == 1 && first.is(TypeKind::Row) && !first.optional)
      found.place = place_of_row(evaluator_, first.table, bindings[0].words[0]);
    return found;
  }

  Diagnostic unusable(const FitMiss& row) const {
    const bool is_infinite = !std::isfinite(row.left - row.right);
    return error(fmt::format("this fit cannot use {}: {}",
                             row.key.empty() ? "its equation" : "`" + row.key + "`",
                             is_infinite ? "a side is infinite at the starting values"
                                         : "a relative loss divides by the right side, which is 0"))
        .in_data(row.place)
        .at(fit_.span)
        .suggest(
            is_infinite
                ? "leave the row out with `where`, or give the params other values to start from"
                : "leave the row out with `where`, or use another `loss:`");
  }

  Diagnostic failure(const fit::Solution& solution, size_t equation_count) const {
    std::vector<std::string> names;
    names.reserve(solution.blamed.size());
    for (const size_t at : solution.blamed) names.push_back(model_.params[free_[at]].name);
    const std::string listed = list_names(names, "and", names.size());
    if (solution.status == fit::Status::NotConverged) {
      return error(fmt::format("the search for {} did not settle", listed))
          .at(fit_.span)
          .suggest("give each a value nearer the answer to start from, or a `range:`");
    }
    Diagnostic problem = error(fmt::format("the rows cannot determine {}", listed)).at(fit_.span);
    if (equation_count < free_.size()) {
      return problem.suggest(fmt::format("{} cannot fix {}; add rows, or fit fewer params",
                                         counted(static_cast<int64_t>(equation_count), "equation"),
                                         counted(std::ssize(free_), "unknown")));
    }
    return problem.suggest(names.size() == 1
                               ? "a small change to it changes no equation; it may be unused, "
                                 "hidden by `round`, `floor` or `if`, or need another value to "
                                 "start from"
                               : "a change to one can be undone by the others, as when two columns "
                                 "are in proportion, or is hidden by rounding; fit fewer of them");
  }

  std::vector<FittedParam> params_of(const fit::Problem& problem, const fit::Solution& solution) {
    std::vector<FittedParam> params;
    for (const int index : fit_.params) {
      const Definition& param = model_.params[index];
      const size_t at = std::ranges::find(free_, index) - free_.begin();
      FittedParam& fitted = params.emplace_back(
          FittedParam{param.name,
                      param.type.size.from_base(number_in(evaluator_.inputs().param(index)[0])),
                      {},
                      param.type.format(),
                      at == free_.size()});
      if (fitted.pinned) continue;
      if (at < solution.errors.size() && solution.errors[at])
        fitted.error = param.type.size.from_base(*solution.errors[at]);
      fitted.at_bound = solution.params[at] == problem.bounds[at].low ||
                        solution.params[at] == problem.bounds[at].high;
    }
    return params;
  }

  std::optional<double> r_squared(std::span<const double> sides) const {
    const auto same_measure = [&](const Equation& other) {
      return other.left->type.measure == fit_.equations.front().left->type.measure;
    };
    if (!std::ranges::all_of(fit_.equations, same_measure)) return std::nullopt;
    double total = 0;
    for (size_t at = 1; at < sides.size(); at += 2) total += sides[at];
    const double mean = 2 * total / static_cast<double>(sides.size());
    double spread = 0;
    double unexplained = 0;
    bool varies = false;
    for (size_t at = 1; at < sides.size(); at += 2) {
      spread += (sides[at] - mean) * (sides[at] - mean);
      unexplained += (sides[at] - sides[at - 1]) * (sides[at] - sides[at - 1]);
      varies = varies || !nearly_equal(sides[at], sides[1]);
    }
    return varies ? std::optional(1 - (unexplained / spread)) : std::nullopt;
  }

  std::vector<FitPoint> points_of(std::span<const double> sides) const {
    const size_t rows = sides.size() / 2 / equations();
    const size_t drawn = std::min(rows, kRowsToDraw);
    std::vector<FitPoint> points;
    for (uint64_t row = 0; row < drawn; ++row) {
      const size_t first = row * rows / drawn * equations();
      for (size_t at = first; at < first + equations(); ++at)
        points.push_back({sides[2 * at], sides[(2 * at) + 1]});
    }
    return points;
  }

  FitResult result_of(const fit::Problem& problem, const fit::Solution& solution) {
    const std::vector<double>& residuals = solution.residuals;
    FitResult result{
        .span = fit_.span,
        .loss = fit_.loss,
        .params = params_of(problem, solution),
        .rows = static_cast<int64_t>(residuals.size() / equations()),
        .skipped =
            static_cast<int64_t>(number_in(evaluator_.words_of(formulas_.skipped, name_).front())),
        .rmse = root_mean_square(residuals),
        .error_format = is_relative() ? Format{.percent = true}
                                      : fit_.equations.front().left->type.derived().format()};
    if (!solution.left_out_residuals.empty())
      result.leave_one_out_rmse = root_mean_square(solution.left_out_residuals);
    const bool has_zero = std::ranges::count(sides_now(), 0.0) > 0;
    const std::vector<double> rounding = has_zero ? rounding_of(solution) : std::vector<double>();
    const std::span<const double> sides = sides_now();
    result.r2 = r_squared(sides);
    result.points = points_of(sides);
    std::vector<size_t> off;
    for (size_t at = 0; at < residuals.size(); ++at) {
      const double left = sides[2 * at];
      const double right = sides[(2 * at) + 1];
      if (std::fabs(left - right) >
          std::max(kExactShare * std::max(std::fabs(left), std::fabs(right)),
                   left == 0 || right == 0 ? rounding[at] : 0))
        off.push_back(at);
    }
    result.exact = off.empty();
    const auto last = off.begin() + static_cast<ptrdiff_t>(std::min(kWorstRows, off.size()));
    std::partial_sort(off.begin(), last, off.end(), [&](size_t a, size_t b) {
      return std::pair(-std::fabs(residuals[a]), a) < std::pair(-std::fabs(residuals[b]), b);
    });
    for (auto at = off.begin(); at != last; ++at) result.worst.push_back(miss(*at, sides));
    return result;
  }

  Evaluator& evaluator_;
  const Model& model_;
  const Fit& fit_;
  const Fits::Formulas& formulas_;
  std::string name_;
  std::vector<int> free_;
};

}  // namespace

FitResult run_fit(Evaluator& evaluator, const Fit& fit, const Fits::Formulas& formulas,
                  const std::set<int>& pinned) {
  return FitRun(evaluator, fit, formulas, pinned).run();
}

}  // namespace tare
