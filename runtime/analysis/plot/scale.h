// Round numbers for the ticks of an axis and the edges of bins.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/values/value.h"

namespace tare::plot {

// Steps of 1, 2 or 5 times a power of ten, from at or below the least value to the greatest.
class Scale {
 public:
  // Of about `most` steps or fewer; if `whole`, none is less than 1. With `bins`, the last edge is
  // above the greatest value, and not at it.
  Scale(Interval values, size_t most, bool whole, bool bins = false);

  // Its edges are the powers of ten of what they stand for. The values are above 0.
  static Scale logarithmic(Interval values, size_t most);

  size_t steps() const { return steps_; }
  double edge(size_t index) const;
  std::vector<double> edges() const;
  std::vector<std::string> labels(const Format& format) const;
  // In steps from the first edge.
  double place(double value) const;
  size_t bin(double value) const;

 private:
  double step_ = 1;
  double first_ = 0;  // in steps from zero
  size_t steps_ = 1;
  bool logarithmic_ = false;
};

// Evenly spaced numbers, without their measure, with the digits that tell them apart.
std::vector<std::string> edge_labels(const std::vector<double>& edges, const Format& format);

}  // namespace tare::plot
