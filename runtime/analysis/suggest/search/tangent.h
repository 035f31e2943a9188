// The slopes of a formula's errors at one point, and the least-squares sums that they allow.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tare::suggest {

class Tangent {
 public:
  explicit Tangent(size_t params) : params_(params) {}

  // A param may come more than once in a row.
  void add(size_t param, double slope) { entries_.push_back({param, slope}); }
  void end_row() { ends_.push_back(entries_.size()); }
  // Call once, after the last row.
  void finish();

  // Whether the params before it can do all that this one does. Such a param is held still.
  bool is_redundant(size_t param) const { return inverse_root_[param * params_ + param] == 0; }
  // The change to each param that best cancels the errors.
  std::vector<double> step(std::span<const double> errors) const;
  // For each row, how much of its own price it decides, from 0 to 1.
  std::vector<double> leverages() const;
  // The squared length of the part of a new param's slopes that the others cannot match.
  double novelty(std::span<const double> slopes) const;

 private:
  struct Entry {
    size_t param;
    double slope;
  };

  std::span<const Entry> row(size_t at) const {
    const size_t begin = at == 0 ? 0 : ends_[at - 1];
    return {entries_.data() + begin, ends_[at] - begin};
  }
  std::vector<double> whitened(std::span<const double> column) const;

  size_t params_;
  std::vector<Entry> entries_;
  std::vector<size_t> ends_;
  // Lower triangle W, row by row, where W'W is the inverse of the normal equations.
  std::vector<double> inverse_root_;
};

}  // namespace tare::suggest
