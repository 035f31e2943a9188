// Scans a column for its bounds, and for whether it is whole.
#include "runtime/data/column_facts.h"

#include <algorithm>
#include <cmath>

namespace tare {
namespace {

constexpr size_t kItemsPerTask = size_t{1} << 16;
constexpr double kModerate = 1e30;

plan::Facts exact_facts(std::span<const double> numbers, const uint8_t* missing) {
  constexpr double kNoFraction = 0x1p52;
  plan::Facts facts{plan::kInfinity, -plan::kInfinity, true, false};
  for (size_t at = 0; at < numbers.size(); ++at) {
    if (missing != nullptr && missing[at] != 0) continue;
    const double number = numbers[at];
    // Branches that are almost never taken, where `min` and `max` would wait on each other.
    if (number < facts.low) [[unlikely]]
      facts.low = number;
    if (number > facts.high) [[unlikely]]
      facts.high = number;
    const double size = std::fabs(number);
    if (facts.whole && (size + kNoFraction) - kNoFraction != size && size < kNoFraction)
      facts.whole = false;
  }
  return facts;
}

}  // namespace

plan::Facts facts_of_cells(std::span<const double> numbers, const uint8_t* missing,
                           Workers& workers) {
  std::vector<plan::Facts> parts((numbers.size() + kItemsPerTask - 1) / kItemsPerTask);
  workers.run(parts.size(), [&](size_t task, int /*worker*/) {
    const size_t begin = task * kItemsPerTask;
    parts[task] =
        exact_facts(numbers.subspan(begin, std::min(kItemsPerTask, numbers.size() - begin)),
                    missing == nullptr ? nullptr : missing + begin);
  });
  plan::Facts exact{1, 1, true, false};
  for (const plan::Facts& part : parts) exact = either_of(exact, part);

  plan::Facts loose{.whole = exact.whole, .may_be_nan = false};
  for (const double bound : {kModerate, 1e10, 1e5}) {
    if (exact.magnitude() <= bound) loose = {-bound, bound, exact.whole, false};
  }
  for (const double low : {0.0, 1e-6, 1.0}) {
    if (exact.low >= low) loose.low = low;
  }
  return loose;
}

plan::Facts facts_of_knob(double value) {
  return std::fabs(value) <= kModerate ? plan::Facts{-kModerate, kModerate, false, false}
                                       : plan::Facts::defined();
}

}  // namespace tare
