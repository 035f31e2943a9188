// Scans a column for its bounds, and for whether it is whole.
#include "runtime/engine/storage/column_bounds.h"

#include <algorithm>
#include <cmath>

namespace tare {
namespace {

constexpr size_t kNumbersPerTask = size_t{1} << 16;
constexpr double kModerate = 1e30;
// Just under 2^53, so that a column of long ids is still compared exactly.
constexpr double kExactlyWhole = 9e15;

// Each lane keeps its own bounds, so that none waits on another.
using Lanes [[gnu::vector_size(2 * sizeof(double))]] = double;

struct Extremes {
  Lanes low{1, 1};
  Lanes high{1, 1};
  Lanes fraction{0, 0};  // the greatest that was seen

  void add(Lanes numbers) {
    constexpr double kNoFraction = 0x1p52;
    low = numbers < low ? numbers : low;
    high = numbers > high ? numbers : high;
    const Lanes size = numbers > -numbers ? numbers : -numbers;
    const Lanes off = ((size + kNoFraction) - kNoFraction) - size;
    const Lanes distance = off > -off ? off : -off;
    fraction = distance > fraction ? distance : fraction;
  }

  plan::Bounds bounds() const {
    return {std::min(low[0], low[1]), std::max(high[0], high[1]),
            fraction[0] == 0 && fraction[1] == 0, false};
  }
};

plan::Bounds exact_bounds(std::span<const double> numbers, const uint8_t* missing) {
  Extremes even;
  Extremes odd;
  size_t at = 0;
  for (; missing == nullptr && at + 4 <= numbers.size(); at += 4) {
    even.add(Lanes{numbers[at], numbers[at + 1]});
    odd.add(Lanes{numbers[at + 2], numbers[at + 3]});
  }
  for (; at < numbers.size(); ++at) {
    if (missing == nullptr || missing[at] == 0) even.add(Lanes{numbers[at], numbers[at]});
  }
  return either_of(even.bounds(), odd.bounds());
}

}  // namespace

plan::Bounds bounds_of_cells(std::span<const double> numbers, const uint8_t* missing,
                             Workers& workers) {
  std::vector<plan::Bounds> parts((numbers.size() + kNumbersPerTask - 1) / kNumbersPerTask);
  workers.run(parts.size(), [&](size_t task, int /*worker*/) {
    const size_t begin = task * kNumbersPerTask;
    parts[task] =
        exact_bounds(numbers.subspan(begin, std::min(kNumbersPerTask, numbers.size() - begin)),
                     missing == nullptr ? nullptr : missing + begin);
  });
  plan::Bounds exact{1, 1, true, false};
  for (const plan::Bounds& part : parts) exact = either_of(exact, part);

  plan::Bounds loose{.whole = exact.whole, .may_be_nan = false};
  for (const double bound : {kModerate, kExactlyWhole, 1e10, 1e5}) {
    if (exact.magnitude() <= bound) loose = {-bound, bound, exact.whole, false};
  }
  for (const double low : {0.0, 1e-6, 1.0}) {
    if (exact.low >= low) loose.low = low;
  }
  return loose;
}

plan::Bounds bounds_of_knob(double value) {
  return std::fabs(value) <= kModerate
             ? plan::Bounds{value < 0 ? -kModerate : 0, kModerate, false, false}
             : plan::Bounds::defined();
}

}  // namespace tare
