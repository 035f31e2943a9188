// Finds a choice from its index by the combinatorial number system.
#include "runtime/engine/routines/choices.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "support/values/tolerance.h"

namespace tare {

double ways_to_choose(double n, double k) {
  constexpr double kNoAnswer = std::numeric_limits<double>::quiet_NaN();
  if (!nearly_whole(n) || !nearly_whole(k)) return kNoAnswer;
  n = std::nearbyint(n);
  k = std::nearbyint(k);
  if (n < 0 || n > kLargestWhole) return kNoAnswer;
  if (k < 0 || k > n) return 0;
  const auto fewer = static_cast<uint64_t>(std::min(k, n - k));
  const uint64_t others = static_cast<uint64_t>(n) - fewer;
  uint64_t exact = 1;
  uint64_t taken = 1;
  for (; taken <= fewer; ++taken) {
    const uint64_t shared = std::gcd(exact, taken);
    const uint64_t factor = (others + taken) / (taken / shared);
    if (exact / shared > std::numeric_limits<uint64_t>::max() / factor) break;
    exact = exact / shared * factor;
  }
  auto ways = static_cast<double>(exact);
  // Each turn at least doubles it, so this ends soon.
  for (; taken <= fewer && std::isfinite(ways); ++taken)
    ways *= static_cast<double>(others + taken) / static_cast<double>(taken);
  return std::isfinite(ways) ? ways : kNoAnswer;
}

std::span<const int64_t> Chooser::positions(int64_t n, int64_t k, int64_t index) {
  constexpr int64_t kMostAdvances = 256;
  if (n != n_ || k != k_) {
    n_ = n;
    k_ = k;
    ways_ = ways_to_choose(static_cast<double>(n), static_cast<double>(k));
    index_ = -1;
  }
  const bool exists = index >= 0 && static_cast<double>(index) < ways_ && ways_ <= kLargestWhole;
  if (!exists) return {};
  if (index_ < 0 || index < index_ || index - index_ > kMostAdvances) seek(index);
  while (index_ < index) advance();
  return positions_;
}

void Chooser::advance() {
  auto moved = positions_.end() - 1;
  while (*moved == n_ - (positions_.end() - moved)) --moved;
  std::iota(moved, positions_.end(), *moved + 1);
  ++index_;
}

void Chooser::seek(int64_t index) {
  index_ = index;
  positions_.clear();
  double later = ways_ - 1 - static_cast<double>(index);
  int64_t high = n_ - 1;
  for (int64_t left = k_; left > 0; --left) {
    const auto ways = [&](int64_t items) {
      return ways_to_choose(static_cast<double>(items), static_cast<double>(left));
    };
    // The most items after this one whose own choices all come later.
    int64_t low = left - 1;
    while (low < high) {
      const int64_t middle = (low + high + 1) / 2;
      if (ways(middle) <= later) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    later -= ways(low);
    positions_.push_back(n_ - 1 - low);
    high = low - 1;
  }
}

}  // namespace tare
