// Makes the params' slopes orthonormal one by one, working only with their products.
#include "runtime/analysis/suggest/search/tangent.h"

#include <cmath>
#include <numeric>

namespace tare::suggest {
namespace {

// Of a column's squared length. Far above what a `fit` needs, so that it can always determine them.
constexpr double kLeastNovelty = 1e-6;

double dot_of(const double* one, const double* other, size_t count) {
  return std::inner_product(one, one + count, other, 0.0);
}

}  // namespace

void Tangent::finish() {
  std::vector<double> normal(params_ * params_);
  for (size_t at = 0; at < ends_.size(); ++at) {
    for (const Entry& one : row(at)) {
      for (const Entry& other : row(at))
        normal[one.param * params_ + other.param] += one.slope * other.slope;
    }
  }
  inverse_root_.assign(normal.size(), 0);
  std::vector<double> overlaps(params_);
  for (size_t j = 0; j < params_; ++j) {
    const double* products = &normal[j * params_];
    for (size_t k = 0; k < j; ++k)
      overlaps[k] = dot_of(&inverse_root_[k * params_], products, k + 1);
    const double left = products[j] - dot_of(overlaps.data(), overlaps.data(), j);
    if (!(left > kLeastNovelty * products[j])) continue;
    double* own = &inverse_root_[j * params_];
    own[j] = 1 / std::sqrt(left);
    for (size_t k = 0; k < j; ++k) {
      const double share = overlaps[k] * own[j];
      for (size_t i = 0; share != 0 && i <= k; ++i)
        own[i] -= share * inverse_root_[k * params_ + i];
    }
  }
}

std::vector<double> Tangent::whitened(std::span<const double> column) const {
  std::vector<double> products(params_);
  for (size_t at = 0; at < ends_.size(); ++at) {
    for (const Entry& entry : row(at)) products[entry.param] += entry.slope * column[at];
  }
  for (size_t j = params_; j-- > 0;)
    products[j] = dot_of(&inverse_root_[j * params_], products.data(), j + 1);
  return products;
}

std::vector<double> Tangent::step(std::span<const double> errors) const {
  const std::vector<double> white = whitened(errors);
  std::vector<double> change(params_);
  for (size_t k = 0; k < params_; ++k) {
    for (size_t j = 0; j <= k; ++j) change[j] -= inverse_root_[k * params_ + j] * white[k];
  }
  return change;
}

std::vector<double> Tangent::leverages() const {
  std::vector<double> inverse(inverse_root_.size());
  for (size_t k = 0; k < params_; ++k) {
    const double* weights = &inverse_root_[k * params_];
    for (size_t i = 0; i <= k; ++i) {
      for (size_t j = 0; j <= k; ++j) inverse[i * params_ + j] += weights[i] * weights[j];
    }
  }
  std::vector<double> shares(ends_.size());
  for (size_t at = 0; at < shares.size(); ++at) {
    for (const Entry& one : row(at)) {
      for (const Entry& other : row(at))
        shares[at] += one.slope * other.slope * inverse[one.param * params_ + other.param];
    }
  }
  return shares;
}

double Tangent::novelty(std::span<const double> slopes) const {
  const std::vector<double> white = whitened(slopes);
  const double whole = dot_of(slopes.data(), slopes.data(), slopes.size());
  const double left = whole - dot_of(white.data(), white.data(), params_);
  return left > kLeastNovelty * whole ? left : 0;
}

}  // namespace tare::suggest
