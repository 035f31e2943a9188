// A compensated sum, scaled so that it cannot overflow.
#include "runtime/analysis/diff/column_mean.h"

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "compiler/kernel/elementary.h"
#include "runtime/analysis/diff/judge.h"

namespace tare::diff {

std::optional<double> mean_of(const columnar::Cells& cells) {
  std::vector<double> amounts;
  amounts.reserve(cells.rows);
  for (size_t row = 0; row < cells.rows; ++row) {
    // A missing number is NaN.
    const std::optional<double> amount =
        cells.kind == columnar::Kind::Number ? cells.numbers[row] : amount_of(cells.at(row));
    if (amount && std::isfinite(*amount)) amounts.push_back(*amount);
  }
  if (amounts.empty()) return {};
  // A power of two scales exactly, and keeps the total of large amounts from overflowing.
  const double scale = std::ldexp(1.0, -static_cast<int>(std::bit_width(amounts.size())));
  // What each addition loses is kept, so that the order of the rows does not show as a drift.
  double sum = 0;
  double lost = 0;
  double size = 0;
  for (double amount : amounts) {
    amount *= scale;
    const auto next = kernel::elementary::two_sum(sum, amount);
    lost += next.low;
    sum = next.high;
    size += std::fabs(amount);
  }
  // Amounts that cancel leave only their rounding.
  if (std::fabs(sum + lost) <= size * std::numeric_limits<double>::epsilon()) return 0;
  const double count = static_cast<double>(amounts.size()) * scale;
  const double rough = sum / count;
  return rough + (std::fma(-rough, count, sum) + lost) / count;
}

}  // namespace tare::diff
