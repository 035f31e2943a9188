// Levenberg-Marquardt steps and ranks, from the singular values of the triangle.
#include "runtime/engine/least_squares/linear_model.h"

#include <Eigen/SVD>

namespace tare::fit {
namespace {

using Eigen::Index;

constexpr double kLeastSingularValue = 1e-9;
constexpr double kNoiseMargin = 4;

double dot(const Column& a, const Column& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// A step along `along`, in the params' own sizes, moves the residuals by `strength` along `moves`.
struct Direction {
  double strength = 0;
  double noise = 0;
  Column along;
  Column moves;

  bool seen(double caution = 1) const {
    return strength > caution * std::max(kLeastSingularValue, kNoiseMargin * noise);
  }
};

Column damped_step(const std::vector<Direction>& directions, const Column& residuals,
                   double damping) {
  Column step(residuals.size());
  for (const Direction& direction : directions) {
    if (damping == 0 && !direction.seen()) continue;
    const double amount = dot(direction.moves, residuals) * direction.strength /
                          (square(direction.strength) + damping);
    for (size_t j = 0; j < step.size(); ++j) step[j] -= amount * direction.along[j];
  }
  return step;
}

struct Factors {
  std::vector<Direction> directions;
};

class TriangleModel final : public LinearModel {
 public:
  TriangleModel(Column triangle, Column noise)
      : triangle_(std::move(triangle)), noise_(std::move(noise)) {}

  double effect(size_t param) const override;
  double gain(const Column& step) const override;
  Column step(const std::vector<Interval>& room, const Column& scales,
              double radius) const override;
  std::vector<size_t> undetermined(const std::vector<size_t>& params,
                                   double caution) const override;
  std::vector<Column> whitening(const std::vector<size_t>& params) const override;

 private:
  size_t count() const { return noise_.size(); }
  double at(size_t row, size_t column) const { return triangle_[column * (count() + 1) + row]; }
  Column residuals_after(const Column& step) const;
  Column effects() const;
  Factors factor(const std::vector<size_t>& params, const Column& scales) const;
  Column free_step(const std::vector<size_t>& params, const Column& taken, const Column& scales,
                   double radius) const;

  Column triangle_;
  Column noise_;
};

double TriangleModel::effect(size_t param) const {
  return std::sqrt(sum_range(0, count(), [&](size_t i) { return square(at(i, param)); }));
}

Column TriangleModel::effects() const {
  Column all(count());
  for (size_t j = 0; j < count(); ++j) all[j] = effect(j);
  return all;
}

Column TriangleModel::residuals_after(const Column& step) const {
  Column residuals(count());
  for (size_t i = 0; i < count(); ++i) {
    residuals[i] =
        at(i, count()) + sum_range(i, count(), [&](size_t j) { return at(i, j) * step[j]; });
  }
  return residuals;
}

double TriangleModel::gain(const Column& step) const {
  const Column after = residuals_after(step);
  return sum_range(0, count(),
                   [&](size_t i) { return square(at(i, count())) - square(after[i]); }) /
         2;
}

Factors TriangleModel::factor(const std::vector<size_t>& params, const Column& scales) const {
  if (params.empty()) return {};
  const auto scale = [&](size_t param) { return scales[param] > 0 ? scales[param] : 1; };
  // Square, with columns of zeros to spare, so that the decomposition needs no QR of its own.
  const auto size = static_cast<Index>(count());
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(size, size);
  for (const size_t j : params) {
    for (size_t i = 0; i <= j; ++i) matrix(Index(i), Index(j)) = at(i, j) / scale(j);
  }
  if (!matrix.allFinite()) matrix.setZero();
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(
      matrix, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Factors factors;
  for (Index k = 0; k < size; ++k) {
    Direction direction{svd.singularValues()(k), 0, Column(count()), Column(count())};
    for (size_t i = 0; i < count(); ++i) direction.moves[i] = svd.matrixU()(Index(i), k);
    for (const size_t j : params) {
      const double part = svd.matrixV()(Index(j), k);
      direction.along[j] = part / scale(j);
      direction.noise += std::abs(part) * noise_[j];
    }
    factors.directions.push_back(std::move(direction));
  }
  return factors;
}

Column TriangleModel::free_step(const std::vector<size_t>& params, const Column& taken,
                                const Column& scales, double radius) const {
  const Column residuals = residuals_after(taken);
  Column step = damped_step(factor(params, effects()).directions, residuals, 0);
  if (scaled_length(step, scales) <= radius) return step;
  const Factors factors = factor(params, scales);
  double enough = std::sqrt(dot(residuals, residuals)) * static_cast<double>(count()) / radius;
  double too_little = enough * 1e-60;
  while (enough > 1.01 * too_little && too_little > 0) {
    const double damping = std::sqrt(enough) * std::sqrt(too_little);
    step = damped_step(factors.directions, residuals, damping);
    (scaled_length(step, scales) > radius ? too_little : enough) = damping;
  }
  return damped_step(factors.directions, residuals, enough);
}

Column TriangleModel::step(const std::vector<Interval>& room, const Column& scales,
                           double radius) const {
  Column taken(count());
  const Column residuals = residuals_after(taken);
  std::vector<size_t> free;
  for (size_t j = 0; j < count(); ++j) {
    const double slope = sum_range(0, count(), [&](size_t i) { return at(i, j) * residuals[i]; });
    if (effect(j) > 0 && (slope > 0 ? room[j].low : room[j].high) != 0) free.push_back(j);
  }
  // Walks to the first bound in the way, leaves that param there, and goes on with the others.
  while (!free.empty()) {
    const Column move = free_step(free, taken, scales, radius);
    const auto wall = [&](size_t j) { return move[j] < 0 ? room[j].low : room[j].high; };
    const auto reach = [&](size_t j) { return move[j] == 0 ? 1 : (wall(j) - taken[j]) / move[j]; };
    const size_t first = *std::ranges::min_element(free, {}, reach);
    const double share = std::min(reach(first), 1.0);
    for (const size_t j : free) taken[j] += share * move[j];
    if (share == 1) break;
    taken[first] = wall(first);
    std::erase(free, first);
  }
  return taken;
}

std::vector<size_t> TriangleModel::undetermined(const std::vector<size_t>& params,
                                                double caution) const {
  const Factors factors = factor(params, effects());
  std::vector<size_t> blamed;
  for (const size_t j : params) {
    const auto hides = [&](const Direction& direction) {
      return !direction.seen(caution) && std::abs(direction.along[j]) * effect(j) > kLeastPart;
    };
    if (effect(j) == 0 || std::ranges::any_of(factors.directions, hides)) blamed.push_back(j);
  }
  return blamed;
}

std::vector<Column> TriangleModel::whitening(const std::vector<size_t>& params) const {
  std::vector<Column> rows;
  for (Direction& direction : factor(params, effects()).directions) {
    if (!direction.seen()) continue;
    for (double& part : direction.along) part /= direction.strength;
    rows.push_back(std::move(direction.along));
  }
  return rows;
}

}  // namespace

std::unique_ptr<LinearModel> triangle_model(Column triangle, Column noise) {
  return std::make_unique<TriangleModel>(std::move(triangle), std::move(noise));
}

double scaled_length(const Column& step, const Column& scales) {
  return std::sqrt(
      sum_range(0, step.size(), [&](size_t j) { return square(step[j] * scales[j]); }));
}

}  // namespace tare::fit
