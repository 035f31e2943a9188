// How each residual changes with each param, by differences over steps that suit the param's size.
#pragma once

#include "runtime/engine/least_squares/blocks.h"
#include "runtime/engine/least_squares/fit.h"

namespace tare::fit {

struct Point {
  Column params;
  Column residuals;
};

struct Slope {
  size_t param;
  double value;
};
// For each equation, the slopes that are not zero.
using SparseRows = std::vector<std::vector<Slope>>;

class Slopes {
 public:
  Slopes(const Problem& problem, Workers& workers);

  // Central differences cost twice the calls, and are a thousand times as exact.
  void measure(const Point& point, bool central);

  // Few params have `columns`, and many have `rows`.
  bool are_sparse() const { return problem_.start.size() > kMostDense; }
  const std::vector<Column>& columns() const { return columns_; }
  const SparseRows& rows() const { return rows_; }
  SparseRows as_rows() const;
  // How far the residuals moved, if sparse slopes foretold just that move.
  std::optional<double> foretold_move(const Point& from, const Point& to) const;
  // The relative error of each column.
  const Column& noise() const { return noise_; }
  // The length of the numbers that the residuals are differences of, which sets their rounding.
  double magnitude() const { return magnitude_; }

 private:
  static constexpr size_t kMostDense = 32;

  Column& column_of(size_t param) { return columns_[are_sparse() ? 0 : param]; }
  bool probe(const Point& point, size_t param, double step, Column& residuals) const;
  double one_sided(const Point& point, size_t param, double step);
  bool two_sided(const Point& point, size_t param);
  bool jumps(const Point& point, size_t param, double step);
  void search_step(const Point& point, size_t param);
  void clear(size_t param);
  double size(const Point& point, size_t param) const;

  const Problem& problem_;
  Workers& workers_;
  std::vector<Column> columns_;
  SparseRows rows_;
  Column spare_;
  Column lengths_;
  Column noise_;
  Column least_sizes_;  // what stands in for the size of a param that is near zero
  double target_length_;
  double magnitude_ = 0;
};

}  // namespace tare::fit
