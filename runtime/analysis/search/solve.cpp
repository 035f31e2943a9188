// Runs one thorough search along the knob, and rough ones with other seeds to see how sure it is.
#include "runtime/analysis/search/solve.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>

#include "compiler/kernel/portable_math.h"
#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/search/kept_rows.h"
#include "runtime/analysis/search/line_search.h"
#include "runtime/analysis/search/saved_fits.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/values/value_text.h"

namespace tare::search {
namespace {

constexpr Effort kThorough{.single_steps = 1000, .stride = 1.05, .trials = 8000, .precision = 2e-9};
constexpr Effort kRough{.single_steps = 8, .stride = 1.6, .trials = 150, .precision = 1e-5};
// For where each trial runs a fit.
constexpr Effort kSparing{.single_steps = 20,
                          .stride = 1.3,
                          .trials = 300,
                          .precision = 2e-9,
                          .goes_far = false,
                          .is_noisy = true};
constexpr int kSeeds = 8;
// Student's t for 95%, with one degree of freedom fewer than there are seeds.
constexpr double kMarginInDeviations = 2.365;
// Sides that part by more than this share between two neighbouring floats have jumped.
constexpr double kLargestLastStep = 1e-9;

// One condition along one knob, in one evaluation.
class Seeker {
 public:
  Seeker(Inquiry& inquiry, ExprPtr goal, std::string_view knob)
      : inquiry_(inquiry),
        goal_(std::move(goal)),
        fits_(inquiry),
        dial_(dial_named(inquiry, knob)) {
    const Model& model = inquiry.model();
    const Reads reads = reads_of(model, goal_);
    fits_.pin(dial_.knob);
    refits_ = fits_.feed(reads) && fits_.depend_on(dial_.knob);
    samples_ = reads.samples || (fits_.feed(reads) && reads_of_fits(model).samples);
    penalty_ =
        penalties(model, {}, goal_, build::negation(build::fallback(goal_, build::boolean(false))));
    const Setting today{dial_, dial_.today};
    for (Check& stays : checks_that_rows_stay(model, {&today, 1})) {
      Clause& rows = stays.clauses.front();
      rows.filter = build::test(
          Op::Equal, {build::key_text(model, rows.variable), build::text(dial_.knob.cell.key)});
      row_penalties_.push_back(penalties(model, stays));
    }
    // Bad data is an error, not a value that fails.
    read_penalties(inquiry, penalty_);
  }

  const Dial& dial() const { return dial_; }
  bool samples() const { return samples_; }
  bool is_equation() const {
    const Expr& test = *unwrapped(inquiry_.model(), goal_);
    return test.op == Op::Equal && test[0].type.is(TypeKind::Number);
  }
  bool accepts(double value) {
    return try_value(value).failing == 0 || is_as_near_as_can_be(value);
  }

  // With `holds_fits`, the fitted params stay as they are today. Without an answer, `setting` is
  // what came nearest.
  Solution seek(const Effort& effort, bool holds_fits) {
    if (holds_fits) {
      refits_ = false;
      fits_.restore();
    } else {
      fits_.refit();
    }
    LineSearch line(dial_, dial_.today, 0, effort);
    while (const auto value = line.next()) line.record(*value, try_value(*value));
    Solution solution{
        .found = line.found(), .setting = {dial_, line.best()}, .needs_fits_held = holds_fits};
    for (const double value : line.crossings()) {
      if (!is_as_near_as_can_be(value)) continue;
      solution.found = true;
      solution.setting.value = value;
      break;
    }
    return solution;
  }

  Solution seek_either_way() {
    Solution saved = seek(refits_ ? kSparing : kThorough, false);
    if (saved.found || !refits_) return saved;
    Solution held = seek(kThorough, true);
    return held.found ? held : saved;
  }

  // Leaves the evaluation at the solution.
  void settle(Solution& solution) {
    turn(inquiry_, dial_, solution.setting.value);
    if (solution.needs_fits_held) {
      solution.pinned = fits_.at_start();
      return;
    }
    fits_.refit();
    if (solution.found) solution.pinned = fits_.moved();
  }

 private:
  Reading try_value(double value) {
    try {
      turn(inquiry_, dial_, value);
      if (refits_) fits_.refit();
      for (const ExprPtr& stays : row_penalties_) {
        const auto fails = [](const Reading& row) { return row.failing > 0; };
        if (std::ranges::any_of(read_penalties(inquiry_, stays), fails)) return kUnreadable;
      }
      return read_penalties(inquiry_, penalty_).front();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return kUnreadable;
    }
  }

  // The sides of an equation may pass each other without meeting: between two floats, or as one
  // trial comes out the other way.
  bool is_as_near_as_can_be(double value) {
    if (!is_equation()) return false;
    if (try_value(value).failing != 1) return false;
    const Expr& test = *unwrapped(inquiry_.model(), goal_);
    if (samples_) {
      const Answer close =
          inquiry_.ask(make(Op::TooClose, Type::boolean(), {}, {goal_}), "the condition");
      return !close.fault && close.words.front() != 0;
    }
    const std::optional<double> miss = share_missed(test);
    if (dial_.step > 0 || !miss || std::fabs(*miss) > kLargestLastStep) return false;
    // A fit is itself found only that closely.
    if (refits_) return true;
    return std::ranges::any_of(std::array{dial_.range.low, dial_.range.high}, [&](double end) {
      if (try_value(std::nextafter(value, end)).failing != 1) return false;
      const std::optional<double> next = share_missed(test);
      return next && (*next > 0) != (*miss > 0);
    });
  }

  std::optional<double> share_missed(const Expr& equation) {
    const ExprPtr share = build::arithmetic(
        Op::Divide, {build::arithmetic(Op::Subtract, equation.operands), equation.operands.back()});
    const Answer answer = inquiry_.ask(share, "the condition");
    const Value value = answer.fault ? Value() : inquiry_.decoded(answer, share->type);
    return value.is<double>() ? std::optional(value.as<double>()) : std::nullopt;
  }

  Inquiry& inquiry_;
  ExprPtr goal_;
  SavedFits fits_;
  Dial dial_;
  ExprPtr penalty_;
  std::vector<ExprPtr> row_penalties_;  // that the file's `where` keeps the knob's row
  bool refits_ = false;
  bool samples_ = false;
};

// `untouched` has the knobs as they were before the search.
Spread spread_of(const Evaluation& untouched, const ExprPtr& goal, const Solution& solution) {
  std::vector<double> answers{solution.setting.value};
  EvaluationOptions options = untouched.options();
  options.dump = Dump::None;
  for (int seed = 1; seed < kSeeds; ++seed) {
    ++options.seed;
    inquire(*untouched.copy(options), [&](Inquiry& inquiry) {
      const Solution other =
          Seeker(inquiry, goal, solution.setting.dial.name).seek(kRough, solution.needs_fits_held);
      if (other.found) answers.push_back(other.setting.value);
    });
  }
  const auto [low, high] = std::ranges::minmax(answers);
  Spread spread{kSeeds, static_cast<int>(answers.size()), {low, high}};
  if (spread.answers < kSeeds) return spread;
  const double mean = std::accumulate(answers.begin(), answers.end(), 0.0) / kSeeds;
  // As shares of the range, whose squares cannot overflow.
  const double range = high > low ? high - low : 1;
  double squares = 0;
  for (const double answer : answers)
    squares += (answer - mean) / range * ((answer - mean) / range);
  const double deviation = std::sqrt(squares) * range;
  // Where this seed is the odd one out, its answer is further off than the usual margin.
  spread.margin = std::max(kMarginInDeviations * deviation / std::sqrt(kSeeds - 1),
                           std::fabs(answers.front() - mean));
  return spread;
}

// Drops the digits that another seed would change, as far as the condition still holds.
void round_to_spread(Seeker& seeker, Solution& solution) {
  constexpr int kMostFinerPlaces = 3;
  Spread& spread = *solution.spread;
  const double doubt = spread.margin.value_or(spread.range.high - spread.range.low);
  if (doubt == 0) return;
  const Dial& dial = seeker.dial();
  double unit = portable::pow(10.0, std::floor(portable::log10(doubt)));
  if (spread.margin) spread.margin = tidy(std::ceil(doubt / unit * 10) * unit / 10);
  spread.range = {tidy(std::floor(tidy(spread.range.low / unit)) * unit),
                  tidy(std::ceil(tidy(spread.range.high / unit)) * unit)};
  double& value = solution.setting.value;
  for (int places = 0; places < kMostFinerPlaces && value != dial.today; ++places, unit /= 10) {
    const double nearest = std::round(value / unit) * unit;
    for (const double guess : {nearest, nearest + std::copysign(unit, value - nearest)}) {
      const double rounded = dial.allowed(guess);
      if (rounded == dial.today || !seeker.accepts(rounded)) continue;
      value = rounded;
      return;
    }
  }
}

void describe_miss(Inquiry& inquiry, const ExprPtr& condition, Solution& solution) {
  // A fault at even the best value is the real trouble, so it is reported.
  inquiry.words_of(condition, "the condition");
  const Expr& test = *unwrapped(inquiry.model(), condition);
  if (family_of(test.op) != Family::Comparison) return;
  const auto shown = [&](const ExprPtr& side) {
    return show_value(inquiry.value_of(side, "the condition"), side->type.format());
  };
  solution.left = shown(test.operands.front());
  solution.right = shown(test.operands.back());
  if (test.op == Op::Between)
    solution.right = fmt::format("{} to {}", shown(test.operands[1]), solution.right);
}

}  // namespace

Solution solve(Evaluation& evaluation, std::string_view condition, std::string_view knob) {
  const std::shared_ptr<const Formula> formula = evaluation.compile(condition);
  const ExprPtr& goal = formula->expr;
  if (!goal->type.is(TypeKind::Bool)) {
    throw Error(error(fmt::format("`{}` is {}, but `solve` needs something that is true or false",
                                  condition, goal->type.description()))
                    .suggest(fmt::format("say what it should be, as in `{} == ...`", condition)));
  }
  Solution solution;
  inquire(evaluation, [&](Inquiry& inquiry) {
    inquiry.run_fits();
    const std::unique_ptr<Evaluation> untouched = evaluation.copy();
    Seeker seeker(inquiry, goal, knob);
    solution = seeker.seek_either_way();
    if (solution.found && seeker.samples()) {
      solution.spread = spread_of(*untouched, goal, solution);
      round_to_spread(seeker, solution);
    }
    seeker.settle(solution);
    if (!solution.found) describe_miss(inquiry, goal, solution);
  });
  return solution;
}

}  // namespace tare::search
