// Hands one fit to the solver, and says what came of it in the designer's terms.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "compiler/kernel/portable_math.h"
#include "compiler/terms/layout.h"
#include "runtime/engine/least_squares/fit.h"
#include "runtime/engine/storage/column_bounds.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/evaluator/fit_failures.h"
#include "runtime/session/evaluator/row_names.h"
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

// The first equation whose right side has the rarer sign, if they differ.
std::optional<size_t> first_with_odd_sign(std::span<const double> sides) {
  std::array<std::vector<size_t>, 2> by_sign;
  for (size_t at = 0; at < sides.size(); at += 2)
    by_sign[sides[at + 1] > 0 ? 1 : 0].push_back(at / 2);
  const std::vector<size_t>& rarer = by_sign[by_sign[0].size() <= by_sign[1].size() ? 0 : 1];
  return rarer.empty() ? std::nullopt : std::optional(rarer.front());
}

class FitRun {
 public:
  FitRun(Evaluator& evaluator, const Fit& fit, const Fits::Formulas& formulas,
         const std::set<Pin>& pinned)
      : evaluator_(evaluator),
        fit_(fit),
        formulas_(formulas),
        name_(fit.span.one_line()),
        unknowns_(evaluator, fit, pinned) {}

  FitResult run() {
    fit::Problem problem = problem_at_start();
    fit::Solution solution;
    if (unknowns_.size() == 0) {
      solution.residuals.resize(problem.targets.size());
      problem.residuals({}, solution.residuals);
      solution.left_out_residuals = solution.residuals;
    } else {
      solution = fit::solve(problem, evaluator_.machinery().workers);
    }
    if (solution.status != fit::Status::Undetermined && only_zero_fits(problem, solution))
      throw Error(fit_of_zeros(fit_, unknowns_));
    if (solution.status != fit::Status::Found) throw Error(fit_failure(fit_, unknowns_, solution));
    unknowns_.set(solution.params);
    return result_of(solution);
  }

 private:
  size_t equations() const { return fit_.equations.size(); }
  bool is_ratio() const { return fit_.loss == "ratio"; }

  std::span<const double> numbers(const std::vector<Word>& list, size_t per_row) const {
    return {address_in<const double>(list[0]), list[1] * per_row};
  }

  fit::Problem problem_at_start() {
    fit::Problem problem{.absolute = fit_.loss == "absolute", .equations_per_row = equations()};
    unknowns_.describe(problem);
    evaluator_.refresh();
    const std::span<const double> sides = sides_now();
    if (sides.empty()) {
      throw Error(
          error("this fit has no rows to learn from")
              .at(fit_.span)
              .suggest("its `where` leaves out every row, or a side is missing in all of them"));
    }
    for (size_t at = 0; at < sides.size(); at += 2) {
      if (!std::isfinite(sides[at] - sides[at + 1]) || (fit_.counts_shares() && sides[at + 1] == 0))
        throw Error(unusable_row(fit_, miss(at / 2, sides)));
      problem.targets.push_back(fit_.counts_shares() ? 1 : sides[at + 1]);
    }
    if (is_ratio()) {
      problem.residuals = std::bind_front(&FitRun::lenient_ratios, this);
    } else {
      problem.residuals = std::bind_front(&FitRun::residuals, this);
    }
    unknowns_.drop_unread(problem);
    if (is_ratio()) start_with_like_signs(problem);
    return problem;
  }

  // Params often start at 0, where a ratio has no logarithm.
  void start_with_like_signs(fit::Problem& problem) {
    const auto first_unlike = [&](std::span<const double> sides) {
      size_t at = 0;
      while (at < sides.size() && sides[at] / sides[at + 1] > 0) at += 2;
      return at < sides.size() ? std::optional(at / 2) : std::nullopt;
    };
    for (const double least : {0.1, 1e-4}) {
      if (unknowns_.size() == 0 || !first_unlike(sides_now())) break;
      least_ratio_ = least;
      problem.start = fit::solve(problem, evaluator_.machinery().workers).params;
      unknowns_.set(problem.start);
    }
    const std::span<const double> sides = sides_now();
    if (const auto unlike = first_unlike(sides))
      throw Error(unusable_row(fit_, miss(first_with_odd_sign(sides).value_or(*unlike), sides)));
    problem.residuals = std::bind_front(&FitRun::residuals, this);
  }

  // The logarithm of each ratio, carried on as a straight line below `least_ratio_`.
  bool lenient_ratios(std::span<const double> params, std::span<double> out) {
    std::vector<double> sides(2 * out.size());
    if (!work_out(formulas_.sides, params, sides, 2 * equations())) return false;
    for (size_t at = 0; at < out.size(); ++at) {
      const double ratio = sides[2 * at] / sides[2 * at + 1];
      out[at] =
          portable::log(std::max(ratio, least_ratio_)) + std::min(ratio / least_ratio_ - 1, 0.0);
      if (!std::isfinite(out[at])) return false;
    }
    return true;
  }

  std::span<const double> sides_now() {
    const Answer sides = evaluator_.ask(formulas_.sides, name_);
    if (!sides.fault) return numbers(sides.words, 2 * equations());
    throw Error(explain_fault(evaluator_, formulas_.sides, {})
                    .at(fit_.span, "at this fit's starting values"));
  }

  bool residuals(std::span<const double> params, std::span<double> out) {
    return work_out(formulas_.residuals, params, out, equations());
  }

  bool work_out(const ExprPtr& list, std::span<const double> params, std::span<double> out,
                size_t per_row) {
    // Plans assume that a param is far from infinite.
    const plan::Bounds assumed = bounds_of_fitted();
    if (!std::ranges::all_of(params, [&](double value) { return assumed.allows(value); }))
      return false;
    unknowns_.set(params);
    const Answer answer = evaluator_.ask(list, name_);
    const std::span<const double> found = numbers(answer.words, per_row);
    if (answer.fault || found.size() != out.size()) return false;
    std::ranges::copy(found, out.begin());
    return std::ranges::all_of(found, [](double number) { return std::isfinite(number); });
  }

  // Equations that only weigh params against each other always hold when all are 0, so that answer
  // says nothing. It does where a side is a known amount.
  bool only_zero_fits(const fit::Problem& problem, const fit::Solution& solution) {
    for (size_t at = 0; at < unknowns_.size(); ++at) {
      const double start = problem.start[at] == 0 ? 1 : std::fabs(problem.start[at]);
      if (std::fabs(solution.params[at]) > kVanishedShare * start) return false;
    }
    const auto sides_at = [&](double value) {
      unknowns_.set(std::vector(unknowns_.size(), value));
      const Answer answer = evaluator_.ask(formulas_.sides, name_);
      if (answer.fault) return std::vector<double>();
      const std::span<const double> sides = numbers(answer.words, 2 * equations());
      return std::vector(sides.begin(), sides.end());
    };
    const std::vector<double> at_zero = sides_at(0);
    const std::vector<double> at_one = sides_at(1);
    if (unknowns_.size() == 0 || at_zero.empty()) return false;
    for (size_t at = 0; at < at_zero.size(); at += 2) {
      const bool both_move = at_one.size() == at_zero.size() && at_one[at] != at_zero[at] &&
                             at_one[at + 1] != at_zero[at + 1];
      if (!nearly_equal(at_zero[at], at_zero[at + 1]) || (at_zero[at] != 0 && !both_move))
        return false;
    }
    return true;
  }

  // How far each residual moves with the last digits of the params. A side of 0 has no size of its
  // own to judge a miss by.
  std::vector<double> rounding_of(const fit::Solution& solution) {
    std::vector<double> rounding(solution.residuals.size());
    std::vector<double> nudged(rounding.size());
    for (size_t param = 0; param < unknowns_.size(); ++param) {
      std::vector<double> params = solution.params;
      params[param] *= 1 + kExactShare;
      if (!residuals(params, nudged)) continue;
      for (size_t at = 0; at < nudged.size(); ++at)
        rounding[at] += std::fabs(nudged[at] - solution.residuals[at]);
    }
    unknowns_.set(solution.params);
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
    if (formulas_.name) {
      const Answer name = evaluator_.ask(formulas_.name, name_, bindings);
      const Value text = name.fault ? Value() : evaluator_.decoded(name, formulas_.name->type);
      if (text.is<std::string>()) found.name = text.as<std::string>();
    }
    const Type& first = variables.front()->type;
    if (variables.size() == 1 && first.is(TypeKind::Row) && !first.optional)
      found.place = place_of_row(evaluator_, first.table, bindings[0].words[0]);
    return found;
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

  std::vector<FitPoint> points_of(std::span<const double> sides,
                                  std::span<const double> left_out) const {
    const size_t rows = sides.size() / 2 / equations();
    const size_t drawn = std::min(rows, kRowsToDraw);
    std::vector<FitPoint> points;
    for (uint64_t row = 0; row < drawn; ++row) {
      const size_t first = row * rows / drawn * equations();
      for (size_t at = first; at < first + equations(); ++at) {
        points.push_back({sides[2 * at], sides[(2 * at) + 1]});
        if (!left_out.empty() && !std::isnan(left_out[at]))
          points.back().left_out_residual = left_out[at];
      }
    }
    return points;
  }

  // Of a ratio loss, the share by which the larger side typically exceeds the smaller.
  double typical(const std::vector<double>& errors) const {
    return is_ratio() ? portable::exp(root_mean_square(errors)) - 1 : root_mean_square(errors);
  }

  FitResult result_of(const fit::Solution& solution) {
    const std::vector<double>& residuals = solution.residuals;
    FitResult result{.span = fit_.span,
                     .loss = fit_.loss,
                     .rows = static_cast<int64_t>(residuals.size() / equations()),
                     .skipped = static_cast<int64_t>(
                         number_in(evaluator_.words_of(formulas_.skipped, name_).front())),
                     .rmse = typical(residuals),
                     .error_format = fit_.counts_shares()
                                         ? Format{.percent = true}
                                         : fit_.equations.front().left->type.derived().format()};
    unknowns_.report(solution, result);
    std::vector<double> left_out = solution.left_out_residuals;
    std::erase_if(left_out, [](double residual) { return std::isnan(residual); });
    if (!left_out.empty()) result.leave_one_out_rmse = typical(left_out);
    const bool has_zero = std::ranges::count(sides_now(), 0.0) > 0;
    const std::vector<double> rounding = has_zero ? rounding_of(solution) : std::vector<double>();
    const std::span<const double> sides = sides_now();
    result.r2 = r_squared(sides);
    result.points = points_of(sides, solution.left_out_residuals);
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
  const Fit& fit_;
  const Fits::Formulas& formulas_;
  std::string name_;
  FitUnknowns unknowns_;
  double least_ratio_ = 0.1;
};

}  // namespace

FitResult run_fit(Evaluator& evaluator, const Fit& fit, const Fits::Formulas& formulas,
                  const std::set<Pin>& pinned) {
  return FitRun(evaluator, fit, formulas, pinned).run();
}

}  // namespace tare
