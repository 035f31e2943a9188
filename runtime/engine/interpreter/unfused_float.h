// A float whose fused multiply-add is made of plain operations, for WebAssembly, which has none.
//
// The C library's is exact for all operands, but has branches and is slow. This one (Boldo and
// Melquiond's, by rounding to odd) is exact unless the product leaves the range of floats, which in
// `elementary.h` cannot reach a result.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "compiler/kernel/elementary.h"

namespace tare::interp {

struct UnfusedFloat {
  using Self = UnfusedFloat;
  using Pair = kernel::elementary::Wide<double>;

  UnfusedFloat(double number) : value(number) {}  // NOLINT(*explicit*)

  double value;

  friend Self operator+(Self a, Self b) { return a.value + b.value; }
  friend Self operator-(Self a, Self b) { return a.value - b.value; }
  friend Self operator*(Self a, Self b) { return a.value * b.value; }
  friend Self operator/(Self a, Self b) { return a.value / b.value; }
  friend Self operator-(Self a) { return -a.value; }
  friend bool operator<(Self a, Self b) { return a.value < b.value; }
  friend bool operator==(Self a, Self b) { return a.value == b.value; }
  friend Self pick(bool condition, Self a, Self b) { return condition ? a.value : b.value; }
  friend bool unordered(Self a, Self b) { return std::isunordered(a.value, b.value); }
  friend Self magnitude(Self a) { return std::fabs(a.value); }
  friend Self whole_below(Self a) { return std::floor(a.value); }
  friend Self add_bits(Self a, uint64_t b) { return kernel::elementary::add_bits(a.value, b); }
  friend Self keep_bits(Self a, uint64_t b) { return kernel::elementary::keep_bits(a.value, b); }
  friend Self shift_up(Self a, int by) { return kernel::elementary::shift_up(a.value, by); }
  friend Self shift_down(Self a, int by) { return kernel::elementary::shift_down(a.value, by); }

  friend Self fused(Self a, Self b, Self c) {
    const Pair product = exact_product(a.value, b.value);
    const Pair sum = kernel::elementary::two_sum(c.value, product.high);
    const double result =
        sum.high + rounded_to_odd(kernel::elementary::two_sum(sum.low, product.low));
    // The halves of a huge number overflow.
    return std::isnan(result) ? sum.high : result;
  }

 private:
  static Pair halves(double number) {
    const double scaled = number * (0x1p27 + 1);
    const double high = scaled - (scaled - number);
    return {high, number - high};
  }

  static Pair exact_product(double a, double b) {
    const Pair x = halves(a);
    const Pair y = halves(b);
    const double high = a * b;
    return {high, ((x.high * y.high - high) + x.high * y.low + x.low * y.high) + x.low * y.low};
  }

  // Towards 0, and then with the last bit set if anything was lost.
  static double rounded_to_odd(Pair sum) {
    const auto bits = std::bit_cast<uint64_t>(sum.high);
    const uint64_t was_away_from_zero = (bits ^ std::bit_cast<uint64_t>(sum.low)) >> 63;
    return std::fabs(sum.low) > 0 ? std::bit_cast<double>((bits - was_away_from_zero) | 1)
                                  : sum.high;
  }
};

namespace unfused {

inline double exp(double x) { return kernel::elementary::exp<UnfusedFloat>(x).value; }
inline double log(double x) { return kernel::elementary::log<UnfusedFloat>(x).value; }
inline double log2(double x) {
  return kernel::elementary::scaled_log<UnfusedFloat>(x, kernel::elementary::kPerLnTwo).value;
}
inline double log10(double x) {
  return kernel::elementary::scaled_log<UnfusedFloat>(x, kernel::elementary::kPerLnTen).value;
}
inline double power(double base, double exponent) {
  return kernel::elementary::power<UnfusedFloat>(base, exponent).value;
}

}  // namespace unfused
}  // namespace tare::interp
