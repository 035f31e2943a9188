// Exponentials, logarithms and powers, within 1 ULP and exact where the answer is representable.
//
// They are written once, without branches or tables, for any type `F` that behaves as a float: a
// `double` computes them, and the JIT's stand-in emits them. So both give the same bits.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace tare::kernel::elementary {

// What `F` must have besides its operators.
inline double fused(double a, double b, double c) { return std::fma(a, b, c); }
inline double pick(bool condition, double a, double b) { return condition ? a : b; }
inline bool unordered(double a, double b) { return std::isunordered(a, b); }
inline double magnitude(double a) { return std::fabs(a); }
inline double whole_below(double a) { return std::floor(a); }
inline uint64_t bits_in(double a) { return std::bit_cast<uint64_t>(a); }
inline double add_bits(double a, uint64_t b) { return std::bit_cast<double>(bits_in(a) + b); }
inline double keep_bits(double a, uint64_t b) { return std::bit_cast<double>(bits_in(a) & b); }
inline double shift_up(double a, int by) { return std::bit_cast<double>(bits_in(a) << by); }
inline double shift_down(double a, int by) { return std::bit_cast<double>(bits_in(a) >> by); }

inline constexpr double kInfinite = std::numeric_limits<double>::infinity();
inline constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();
inline constexpr int kFractionBits = 52;
inline constexpr double kExponentBias = 1023;

// A number as an unrounded sum, which holds more digits than one float does.
template <class F>
struct Wide {
  F high;
  F low;
};

// `high` ends in 11 zeros, so its product with any exponent is exact.
inline constexpr Wide<double> kLnTwo{0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
inline constexpr Wide<double> kPerLnTwo{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
inline constexpr Wide<double> kPerLnTen{0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
inline constexpr Wide<double> kTwelfth{0x1.5555555555555p-4, 0x1.5555555555555p-58};

// Each polynomial, lowest power first, meets its function at the Chebyshev points of its range.
// (e^r - 1 - r) / r^2, for r within 0.3467 of 0:
inline constexpr std::array kExpTail{
    0x1.0000000000000p-1,  0x1.5555555555557p-3,  0x1.5555555555556p-5,  0x1.11111111100d3p-7,
    0x1.6c16c16c162cfp-10, 0x1.a01a01abeccc3p-13, 0x1.a01a01a6db488p-16, 0x1.71de02225a2f3p-19,
    0x1.27e4db5bb725ap-22, 0x1.af4e092e1705bp-26, 0x1.1f7315649f2d7p-29};
// (2 atanh(u / 2) - u - u^3 / 12) / u^5, in u^2 from 0 to 0.1178:
inline constexpr std::array kLogTail{
    0x1.999999999999ap-7,  0x1.2492492492522p-9,  0x1.c71c71c6ea871p-12, 0x1.745d177aad02ap-14,
    0x1.3b1395c881220p-16, 0x1.1118c9ee5b8a4p-18, 0x1.df7c5bc7c7563p-21, 0x1.e032e4d8436a1p-23};

// `kCount` terms from `kFirst`, in halves that do not wait for each other (Estrin's scheme).
// `powers` are x, x^2, x^4 and x^8.
template <size_t kFirst, size_t kCount, class F, size_t kSize>
F terms(const std::array<double, kSize>& factors, const std::array<F, 4>& powers) {
  if constexpr (kCount == 1) {
    return factors[kFirst];
  } else {
    constexpr size_t kHalf = std::bit_floor(kCount - 1);
    return fused(terms<kFirst + kHalf, kCount - kHalf>(factors, powers),
                 powers[std::countr_zero(kHalf)], terms<kFirst, kHalf>(factors, powers));
  }
}

template <class F, size_t kSize>
F polynomial(const std::array<double, kSize>& factors, F x) {
  const F square = x * x;
  const F fourth = square * square;
  // The first term is added last, so that it is rounded only once.
  return fused(terms<1, kSize - 1, F>(factors, {x, square, fourth, fourth * fourth}), x,
               factors[0]);
}

// Exact if `large` is 0 or has an exponent no less than that of `small`.
template <class F>
Wide<F> wide_sum(F large, F small) {
  const F high = large + small;
  return {high, (large - high) + small};
}

// Exact whichever is the larger.
inline Wide<double> two_sum(double a, double b) {
  const double high = a + b;
  const double from_b = high - a;
  return {high, (a - (high - from_b)) + (b - from_b)};
}

template <class F>
Wide<F> wide_product(F a, F b) {
  const F high = a * b;
  return {high, fused(a, b, -high)};
}

// For a finite `x` above 0, to about 64 bits.
template <class F>
Wide<F> wide_log(F x) {
  constexpr uint64_t kOne = std::bit_cast<uint64_t>(1.0);
  constexpr uint64_t kRootHalf = std::bit_cast<uint64_t>(0x1.6a09e667f3bcdp-1);
  constexpr uint64_t kFraction = (uint64_t{1} << kFractionBits) - 1;
  constexpr double kCounting = 0x1p52;  // its last bit is worth 1

  // x = (1 + f) * 2^k, where 1 + f is within a factor of sqrt(2) of 1.
  const auto is_tiny = x < std::numeric_limits<double>::min();
  const F moved = add_bits(pick(is_tiny, x * kCounting, x), kOne - kRootHalf);
  const F k =
      add_bits(shift_down(moved, kFractionBits), std::bit_cast<uint64_t>(kCounting)) -
      pick(is_tiny, F(kCounting + kExponentBias + kFractionBits), kCounting + kExponentBias);
  const F f = add_bits(keep_bits(moved, kFraction), kRootHalf) - 1.0;

  // log(1 + f) = 2 atanh(u / 2), where u = f / (1 + f / 2).
  const F half = f * 0.5;
  const F inverse = 1.0 / (half + 1.0);
  const F u = f * inverse;
  const F u_low = fused(-u, half, f - u) * inverse;
  const Wide<F> square = wide_product(u, u);
  const Wide<F> cube = wide_product(square.high, u);
  const F tail = polynomial(kLogTail, square.high);
  const F factor = fused(square.high, tail, kTwelfth.high);
  const F factor_low =
      fused(square.high, tail, kTwelfth.high - factor) + fused(square.low, tail, kTwelfth.low);
  const Wide<F> rest = wide_product(cube.high, factor);
  const F slope = fused(fused(square.high, 0.0625, 0.25), square.high, 1.0);

  F low = fused(fused(square.low, u, cube.low), factor, rest.low);
  low = fused(u_low, slope, fused(cube.high, factor_low, low));
  const Wide<F> first = wide_sum(k * kLnTwo.high, u);
  const Wide<F> sum = wide_sum(first.high, rest.high);
  return {sum.high, (fused(k, kLnTwo.low, first.low) + sum.low) + low};
}

// For an `x` from -746 to 710.
template <class F>
F wide_exp(Wide<F> x) {
  // Adding this rounds to a whole number, and leaves that as an exponent in the last bits.
  constexpr double kRounding = 0x1.8p52 + kExponentBias;

  // x = n ln 2 + r
  const F n = fused(x.high, kPerLnTwo.high, kRounding) - kRounding;
  const Wide<F> r = wide_sum(fused(n, -kLnTwo.high, x.high), fused(n, -kLnTwo.low, x.low));
  const Wide<F> line = wide_sum(F(1.0), r.high);
  const F value = line.high + fused(r.high * r.high, polynomial(kExpTail, r.high),
                                    fused(r.low, line.high, line.low));

  // 2^n itself may not be a float, though the result is.
  const F some = fused(n, 0.5, kRounding);
  const F others = (n + kRounding) - (some - kRounding);
  return value * shift_up(some, kFractionBits) * shift_up(others, kFractionBits);
}

// Beyond these the exponential is 0 or infinite. A NaN stays.
template <class F>
F within_exp_range(F x) {
  const F capped = pick(710.0 < x, 710.0, x);
  return pick(capped < -746.0, -746.0, capped);
}

// `value` is the logarithm if `x` is finite and above 0.
template <class F>
F log_or_limit(F x, F value) {
  return pick(0.0 < x, pick(x < kInfinite, value, x), pick(x == 0.0, F(-kInfinite), kNoNumber));
}

template <class F>
F exp(F x) {
  return wide_exp<F>({within_exp_range(x), 0.0});
}

template <class F>
F log(F x) {
  const Wide<F> wide = wide_log(x);
  return log_or_limit(x, wide.high + wide.low);
}

template <class F>
F scaled_log(F x, Wide<double> scale) {
  const Wide<F> wide = wide_log(x);
  return log_or_limit(
      x, fused(wide.high, scale.high, fused(wide.high, scale.low, wide.low * scale.high)));
}

// A negative base needs a whole exponent. A NaN in either gives NaN, even in `1 ^ NaN`.
template <class F>
F power(F base, F exponent) {
  const F size = magnitude(base);
  const Wide<F> log = wide_log(size);
  const F high = pick(size == 0.0, -kInfinite, pick(size < kInfinite, log.high, kInfinite));
  const Wide<F> product = wide_product(exponent, high);
  // 0 * infinity stands for `0 ^ 0`, `inf ^ 0` or `1 ^ inf`, which are all 1.
  const F limited = pick(unordered(product.high, 0.0), 0.0, within_exp_range(product.high));
  const F low = pick(limited == product.high, fused(exponent, log.low, product.low), 0.0);
  const F value = wide_exp<F>({limited, low});

  const F half = exponent * 0.5;
  const F sign = pick(whole_below(exponent) == exponent,
                      pick(whole_below(half) == half, F(1.0), -1.0), kNoNumber);
  // Adding 0 turns a negative zero into the language's only zero.
  const F result = pick(base < 0.0, fused(value, sign, 0.0), value);
  return pick(unordered(base, exponent), kNoNumber, result);
}

}  // namespace tare::kernel::elementary
