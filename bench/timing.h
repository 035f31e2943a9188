// How every C++ contestant is timed, and how it reports to `bench/run`.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <vector>

namespace bench {

using Checksum = std::vector<double>;

inline constexpr int kRounds = 5;

// Seconds for one call, in the best of the rounds.
template <class Work>
double best_seconds(int calls, Work work) {
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < kRounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::min(best, taken.count() / calls);
  }
  return best;
}

inline void report(double seconds, const Checksum& checksum) {
  std::printf("%g", seconds);
  for (const double number : checksum) std::printf(" %.17g", number);
  std::printf("\n");
}

}  // namespace bench
