// Chooses each param's step, and tells a true slope from rounding and from a staircase.
#include "runtime/engine/least_squares/slopes.h"

namespace tare::fit {
namespace {

constexpr double kForwardStep = 0x1p-26;
constexpr double kCentralStep = 0x1p-17;
// The shares of the magnitude that a change of a param's whole size should at least move, and
// that a new step aims at.
constexpr double kLeastShare = 1e-4;
constexpr double kAimedShare = 1e-2;
constexpr double kBlindGrowth = 1e4;
constexpr int kMostTries = 8;

void add_to_rows(SparseRows& rows, size_t param, const Column& column) {
  for (size_t i = 0; i < column.size(); ++i) {
    if (column[i] != 0) rows[i].push_back({param, column[i]});
  }
}

}  // namespace

Slopes::Slopes(const Problem& problem, Workers& workers)
    : problem_(problem),
      workers_(workers),
      columns_(are_sparse() ? 1 : problem.start.size()),
      rows_(are_sparse() ? problem.targets.size() : 0),
      lengths_(problem.start.size()),
      noise_(problem.start.size()),
      least_sizes_(problem.start.size()),
      target_length_(length(workers, problem.targets)) {
  for (Column& column : columns_) column.resize(problem.targets.size());
}

void Slopes::measure(const Point& point, bool central) {
  magnitude_ = target_length_ + length(workers_, point.residuals);
  // Right sides of zero say nothing of the sizes on the left.
  if (target_length_ == 0) {
    for (size_t j = 0; j < lengths_.size(); ++j)
      magnitude_ += lengths_[j] * std::abs(point.params[j]);
  }
  for (std::vector<Slope>& row : rows_) row.clear();
  for (size_t j = 0; j < lengths_.size(); ++j) {
    if (!central || !two_sided(point, j)) search_step(point, j);
    if (are_sparse()) add_to_rows(rows_, j, column_of(j));
    least_sizes_[j] =
        lengths_[j] > 0 ? std::min(size(point, j), kAimedShare * magnitude_ / lengths_[j]) : 0;
  }
}

SparseRows Slopes::as_rows() const {
  if (are_sparse()) return rows_;
  SparseRows rows(problem_.targets.size());
  for (size_t j = 0; j < columns_.size(); ++j) add_to_rows(rows, j, columns_[j]);
  return rows;
}

std::optional<double> Slopes::foretold_move(const Point& from, const Point& to) const {
  if (!are_sparse()) return {};
  double moved = 0;
  double surprise = 0;
  for (size_t i = 0; i < rows_.size(); ++i) {
    double change = 0;
    for (const Slope& slope : rows_[i])
      change += slope.value * (to.params[slope.param] - from.params[slope.param]);
    moved += square(change);
    surprise += square(to.residuals[i] - from.residuals[i] - change);
  }
  if (std::sqrt(surprise) > 1e-5 * std::sqrt(moved) + 4 * kEpsilon * magnitude_) return {};
  return std::sqrt(moved);
}

double Slopes::size(const Point& point, size_t param) const {
  const double known = std::max(std::abs(point.params[param]), least_sizes_[param]);
  return known > 1e-150 ? known : 1;
}

void Slopes::clear(size_t param) {
  std::ranges::fill(column_of(param), 0);
  lengths_[param] = noise_[param] = 0;
}

bool Slopes::probe(const Point& point, size_t param, double step, Column& residuals) const {
  Column params = point.params;
  const double moved = params[param] += step;
  const Interval& bounds = problem_.bounds[param];
  residuals.resize(point.residuals.size());
  return moved >= bounds.low && moved <= bounds.high && problem_.residuals(params, residuals);
}

// Gives the step that was taken, or 0 if neither side can be reached.
double Slopes::one_sided(const Point& point, size_t param, double step) {
  Column& column = column_of(param);
  const double value = point.params[param];
  for (const double taken : {(value + step) - value, (value - step) - value}) {
    if (taken == 0 || !probe(point, param, taken, column)) continue;
    const double per_step = 1 / taken;
    lengths_[param] = std::sqrt(sum_blocks(workers_, column.size(), [&](size_t i) {
      return square(column[i] = (column[i] - point.residuals[i]) * per_step);
    }));
    if (std::isfinite(lengths_[param])) return taken;
  }
  return 0;
}

// False where the two sides disagree or barely differ, which calls for a search.
bool Slopes::two_sided(const Point& point, size_t param) {
  Column& column = column_of(param);
  const double value = point.params[param];
  const double step = (value + kCentralStep * size(point, param)) - value;
  if (!probe(point, param, step, column) || !probe(point, param, -step, spare_)) return false;
  const double bend = std::sqrt(sum_blocks(workers_, column.size(), [&](size_t i) {
    const double ahead = column[i];
    column[i] = (ahead - spare_[i]) / (2 * step);
    return square(ahead + spare_[i] - 2 * point.residuals[i]);
  }));
  lengths_[param] = length(workers_, column);
  const double change = lengths_[param] * step;
  noise_[param] = kEpsilon * magnitude_ / change;
  if (change > 0 && bend > change / 100) least_sizes_[param] = 0;
  return std::isfinite(change) && change > kCentralStep * kLeastShare * magnitude_ &&
         bend <= change / 100;
}

// On a slope half the step makes half the change; on a stair it makes all or none.
bool Slopes::jumps(const Point& point, size_t param, double step) {
  if (!probe(point, param, step / 2, spare_)) return true;
  const Column& column = column_of(param);
  const double mismatch = std::sqrt(sum_blocks(workers_, spare_.size(), [&](size_t i) {
    return square((spare_[i] - point.residuals[i]) * 2 / step - column[i]);
  }));
  return mismatch > lengths_[param] / 10;
}

void Slopes::search_step(const Point& point, size_t param) {
  const double usual = kForwardStep * size(point, param);
  const double widest = (problem_.bounds[param].high - problem_.bounds[param].low) / 2;
  const double length_before = lengths_[param];
  double step = std::min(usual, widest);
  for (int tries = 0; tries < kMostTries; ++tries) {
    const double taken = one_sided(point, param, step);
    if (taken == 0) {
      if (step > usual) break;
      step /= kBlindGrowth;
      continue;
    }
    const double change = lengths_[param] * step;
    const double wanted = kForwardStep * magnitude_;
    const bool faint = change <= kLeastShare * wanted && step < widest;
    const bool coarse = change > wanted / kLeastShare && point.params[param] == 0;
    if ((faint || coarse) && magnitude_ > 0) {
      step = std::min(widest, step * (change > 0 ? kAimedShare * wanted / change : kBlindGrowth));
      continue;
    }
    const bool surprising = step != usual || lengths_[param] > 100 * length_before;
    if (change == 0 || (surprising && jumps(point, param, taken))) break;
    least_sizes_[param] = step / kForwardStep;
    noise_[param] = std::min(kEpsilon * magnitude_ / change, 1e-3);
    return;
  }
  clear(param);
}

}  // namespace tare::fit
