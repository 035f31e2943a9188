// Work on long columns in blocks of a fixed size, so that any number of threads gives the same
// bits.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "support/platform/workers.h"

namespace tare::fit {

using Column = std::vector<double>;

constexpr size_t kBlock = 16384;
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

inline size_t block_count(size_t count) { return (count + kBlock - 1) / kBlock; }

inline double square(double value) { return value * value; }

// Calls `work(begin, end)` for each block.
template <class Work>
void for_blocks(Workers& workers, size_t count, const Work& work) {
  workers.run(block_count(count), [&](size_t block, int) {
    work(block * kBlock, std::min(count, (block + 1) * kBlock));
  });
}

// Several running sums keep the processor busy.
template <class Term>
double sum_range(size_t begin, size_t end, const Term& term) {
  std::array<double, 4> sums{};
  size_t i = begin;
  for (; i + 4 <= end; i += 4) {
    sums[0] += term(i);
    sums[1] += term(i + 1);
    sums[2] += term(i + 2);
    sums[3] += term(i + 3);
  }
  for (; i < end; ++i) sums[0] += term(i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class Term>
double sum_blocks(Workers& workers, size_t count, const Term& term) {
  Column sums(block_count(count));
  for_blocks(workers, count,
             [&](size_t begin, size_t end) { sums[begin / kBlock] = sum_range(begin, end, term); });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

inline double length(Workers& workers, std::span<const double> column) {
  return std::sqrt(sum_blocks(workers, column.size(), [&](size_t i) { return square(column[i]); }));
}

}  // namespace tare::fit
