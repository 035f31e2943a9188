// A trust region around each point decides how far its linear model is followed.
#include "runtime/engine/least_squares/search.h"

#include <utility>

#include "runtime/engine/least_squares/sparse_model.h"
#include "runtime/engine/least_squares/triangle.h"

namespace tare::fit {
namespace {

constexpr double kInfinite = std::numeric_limits<double>::infinity();
constexpr int kMostSteps = 1000;
constexpr int kMostRejections = 40;
// From this many equations on, the last digits are not worth twice the calls.
constexpr size_t kManyEquations = 50'000;
constexpr double kRounding = 4 * kEpsilon;

}  // namespace

Search::Search(const Problem& problem, Workers& workers)
    : problem_(problem),
      workers_(workers),
      point_{problem.start, Column(problem.targets.size())},
      trial_(point_),
      slopes_(problem, workers),
      scales_(problem.start.size()) {}

bool Search::run() {
  for (size_t j = 0; j < scales_.size(); ++j) {
    point_.params[j] =
        std::clamp(point_.params[j], problem_.bounds[j].low, problem_.bounds[j].high);
  }
  const bool defined = problem_.residuals(point_.params, point_.residuals);
  if (!defined) std::ranges::fill(point_.residuals, kInfinite);
  bool rested = descend();
  if (problem_.absolute && std::isfinite(cost_) && !exact()) rested = descend_absolute();
  if (!measured_ || problem_.absolute) {
    loss_ = {};
    linearise();
  }
  return rested;
}

bool Search::exact() const {
  return length(workers_, point_.residuals) <= 1e-11 * slopes_.magnitude();
}

std::vector<size_t> Search::free_params() const {
  std::vector<size_t> free;
  for (size_t j = 0; j < scales_.size(); ++j) {
    const Interval& bounds = problem_.bounds[j];
    if (point_.params[j] > bounds.low && point_.params[j] < bounds.high) free.push_back(j);
  }
  return free;
}

std::vector<size_t> Search::restless_params() const {
  Column moves = best_step(kInfinite);
  for (size_t j = 0; j < moves.size(); ++j) moves[j] = std::abs(moves[j]) * model_->effect(j);
  const double most = std::ranges::max(moves);
  std::vector<size_t> restless;
  for (size_t j = 0; j < moves.size(); ++j) {
    if (!(moves[j] < most / 100)) restless.push_back(j);
  }
  return restless;
}

void Search::linearise() {
  if (!measured_) {
    slopes_.measure(point_, central_);
    drift_ = 0;
  }
  measured_ = true;
  model_ =
      slopes_.are_sparse()
          ? sparse_model(slopes_.rows(), point_.residuals, loss_, slopes_.noise())
          : triangle_model(reduce_to_triangle(workers_, slopes_.columns(), point_.residuals, loss_),
                           slopes_.noise());
  for (size_t j = 0; j < scales_.size(); ++j) scales_[j] = std::max(scales_[j], model_->effect(j));
}

Column Search::best_step(double radius) const {
  std::vector<Interval> room = problem_.bounds;
  for (size_t j = 0; j < room.size(); ++j) {
    room[j].low -= point_.params[j];
    room[j].high -= point_.params[j];
  }
  return model_->step(room, scales_, radius);
}

double Search::cost_noise() const {
  const double pull = loss_.squared() ? 2 * cost_ : static_cast<double>(point_.residuals.size());
  return kRounding * (slopes_.magnitude() * std::sqrt(pull) + cost_);
}

double Search::negligible_gain() const {
  if (!loss_.squared()) return std::max(1e-4 * loss_.corner(), 1e-13 * cost_);
  return std::max(cost_ * (central_ ? 1e-24 : 1e-13), square(kEpsilon * slopes_.magnitude()) / 8);
}

bool Search::wants_last_digits() const {
  return point_.residuals.size() < kManyEquations ||
         !model_->undetermined(free_params(), 100).empty();
}

// Turns to central differences, if they are not yet in use and are worth their calls.
bool Search::sharpen() {
  if (central_ || !wants_last_digits()) return false;
  central_ = true;
  measured_ = false;
  radius_ = 0;
  return true;
}

// Slopes that held along the steps taken may have changed in other directions.
bool Search::measure_again() {
  if (drift_ <= 1e-4 * slopes_.magnitude()) return false;
  measured_ = false;
  return true;
}

bool Search::descend() {
  cost_ = loss_.cost(workers_, point_.residuals);
  radius_ = 0;
  recent_costs_ = {};
  double last_gain = kInfinite;
  for (int steps = 0; steps < kMostSteps && std::isfinite(cost_); ++steps) {
    linearise();
    const double gain = model_->gain(best_step(kInfinite));
    // Where the cost cannot show a gain, steps go on for as long as they shrink.
    const bool settled =
        gain <= negligible_gain() || (gain <= cost_noise() && gain > last_gain / 2);
    const bool closing = loss_.squared() && gain < 1e-6 * cost_ && gain < 1e-3 * last_gain;
    last_gain = gain;
    if (!settled && advance()) {
      if (!closing || wants_last_digits()) continue;
      // So short a step leaves the slopes as they were.
      measured_ = true;
      return true;
    }
    if (!sharpen() && !measure_again())
      return settled || gain <= 1e-6 * cost_ || exact() || stands_in_a_dip();
    last_gain = kInfinite;
  }
  return false;
}

// At the bottom of a curve or a corner the linear model still promises a gain, but no param can
// find one on either side.
bool Search::stands_in_a_dip() {
  for (const size_t j : free_params()) {
    // What stands in for the size of a param that is near zero.
    const double least_size = 1e-3 * std::min(1.0, slopes_.magnitude() / model_->effect(j));
    bool is_flat = true;
    for (const double side : {-1e-4, 1e-4}) {
      Column step(scales_.size());
      step[j] = side * std::max(std::abs(point_.params[j]), least_size);
      const double cost = try_step(step);
      if (!std::isfinite(cost) || cost < cost_ - cost_noise()) return false;
      is_flat = is_flat && trial_.residuals == point_.residuals;
    }
    if (is_flat) return false;
  }
  // Params that only offset each other may be sliding down an endless valley.
  return model_->undetermined(free_params(), 1e3).empty();
}

// Tightens the corner of the loss by stages, each starting from the answer of the last.
bool Search::descend_absolute() {
  const size_t count = point_.residuals.size();
  double corner =
      sum_blocks(workers_, count, [&](size_t i) { return std::abs(point_.residuals[i]); }) /
      static_cast<double>(count);
  // The normal equations cannot weigh equations further apart than this.
  const double sharpest = slopes_.are_sparse() ? 1e-7 : 1e-10;
  const double least = std::max(sharpest * corner, 1e-13 * slopes_.magnitude() / std::sqrt(count));
  while (true) {
    loss_.make_absolute(corner, count);
    std::ranges::fill(scales_, 0);
    const bool rested = descend();
    if (corner <= least) return rested;
    corner /= 10;
  }
}

// The cost after the step, which is infinite where the residuals are undefined.
double Search::try_step(const Column& step) {
  for (size_t j = 0; j < step.size(); ++j) {
    const auto [low, high] = std::pair(problem_.bounds[j].low, problem_.bounds[j].high);
    const double from = point_.params[j];
    if (!std::isfinite(from + step[j])) return kInfinite;
    trial_.params[j] = step[j] <= low - from    ? low
                       : step[j] >= high - from ? high
                                                : std::clamp(from + step[j], low, high);
  }
  if (!problem_.residuals(trial_.params, trial_.residuals)) return kInfinite;
  return loss_.cost(workers_, trial_.residuals);
}

// A step may climb, if it stays well below a recent cost: that cuts across curved valleys.
double Search::kept_share(double promised, double cost) const {
  const double lead = std::max(std::ranges::max(recent_costs_) - cost_, 0.0);
  const double share = (cost_ - cost) / promised;
  if (!loss_.squared() || promised < cost_ / 100) return share;
  return std::max(share, (lead + cost_ - cost) / (lead + promised));
}

bool Search::advance() {
  if (radius_ == 0) {
    radius_ = std::max(scaled_length(point_.params, scales_), std::sqrt(2 * cost_));
  }
  for (int rejections = 0; rejections < kMostRejections; ++rejections) {
    const Column step = best_step(radius_);
    const double promised = model_->gain(step);
    const double cost = try_step(step);
    if (!(promised > 0) || trial_.params == point_.params) return false;
    const double reach = scaled_length(step, scales_);
    const bool too_fine = promised <= cost_noise();
    if (too_fine && (rejections > 0 || cost > cost_ + cost_noise())) return false;
    const double kept = too_fine ? 1 : kept_share(promised, cost);
    if (kept < 0.25) radius_ = reach / (kept < 0 ? 4 : 2);
    if (kept > 0.75) radius_ = std::max(radius_, reach * (std::abs(kept - 1) < 0.01 ? 10 : 2));
    if (kept < 1e-4) continue;
    loss_.follow(workers_, point_.residuals, trial_.residuals);
    std::swap(point_, trial_);
    std::shift_left(recent_costs_.begin(), recent_costs_.end(), 1);
    recent_costs_.back() = std::exchange(cost_, cost);
    // Many slopes are dear to measure, and most formulas with many params are linear in them.
    const std::optional<double> move = slopes_.foretold_move(trial_, point_);
    measured_ = move.has_value();
    drift_ += move.value_or(0);
    return true;
  }
  return false;
}

}  // namespace tare::fit
