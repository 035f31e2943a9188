// What each pure operation computes for one lane. The interpreter and constant folding run these;
// the JIT's tests hold it to them.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "compiler/kernel/elementary.h"
#include "compiler/kernel/ops.h"

namespace tare::kernel {

template <class Value>
Value from_word(Word word) {
  if constexpr (std::is_same_v<Value, bool>) {
    return word != 0;
  } else {
    return std::bit_cast<Value>(word);
  }
}

inline Word to_word(double value) { return std::bit_cast<Word>(value); }
inline Word to_word(Word value) { return value; }
inline Word to_word(bool value) { return value ? 1 : 0; }

// NOLINTBEGIN(readability-identifier-naming): named as the operations are, for the list's macros.
namespace meaning {

using Float = double;
using Int = int64_t;
using Bool = bool;

inline Float Add(Float a, Float b) { return a + b; }
inline Float Subtract(Float a, Float b) { return a - b; }
inline Float Multiply(Float a, Float b) { return a * b; }
inline Float Divide(Float a, Float b) { return a / b; }
// Both give `b` when either is NaN, as the processor's own instructions do.
inline Float Min(Float a, Float b) { return a < b ? a : b; }
inline Float Max(Float a, Float b) { return a > b ? a : b; }
inline Float Negate(Float a) { return -a; }
inline Float Abs(Float a) { return std::fabs(a); }
inline Float Sqrt(Float a) { return std::sqrt(a); }
inline Float Floor(Float a) { return std::floor(a); }
inline Float Ceil(Float a) { return std::ceil(a); }
inline Float Trunc(Float a) { return std::trunc(a); }
inline Float RoundEven(Float a) { return std::nearbyint(a); }
inline Float Float32(Float a) { return static_cast<float>(a); }
inline Float Exp(Float a) { return elementary::exp(a); }
inline Float Log(Float a) { return elementary::log(a); }
inline Float Log2(Float a) { return elementary::scaled_log(a, elementary::kPerLnTwo); }
inline Float Log10(Float a) { return elementary::scaled_log(a, elementary::kPerLnTen); }
inline Float Power(Float a, Float b) { return elementary::power(a, b); }
inline Bool Less(Float a, Float b) { return a < b; }
inline Bool LessEqual(Float a, Float b) { return a <= b; }
inline Bool Equal(Float a, Float b) { return a == b; }
inline Bool IsNan(Float a) { return std::isnan(a); }
// 0 for NaN and for whatever does not fit.
inline Int ToInt(Float a) { return std::fabs(a) < 0x1p63 ? static_cast<Int>(a) : 0; }
inline Int BitsOf(Float a) { return std::bit_cast<Int>(a); }
inline Float ToFloat(Int a) { return static_cast<Float>(a); }
inline Float FromBits(Int a) { return std::bit_cast<Float>(a); }
// Ints wrap around.
inline Int IntAdd(Int a, Int b) { return static_cast<Int>(static_cast<uint64_t>(a) + b); }
inline Int IntSubtract(Int a, Int b) { return static_cast<Int>(static_cast<uint64_t>(a) - b); }
inline Int IntMultiply(Int a, Int b) { return static_cast<Int>(static_cast<uint64_t>(a) * b); }
inline Int ShiftRight(Int a, Int b) {
  return static_cast<Int>(static_cast<uint64_t>(a) >> (b & 63));
}
inline Int BitXor(Int a, Int b) { return a ^ b; }
inline Bool IntLess(Int a, Int b) { return a < b; }
inline Bool IntEqual(Int a, Int b) { return a == b; }
inline Bool And(Bool a, Bool b) { return a && b; }
inline Bool Or(Bool a, Bool b) { return a || b; }
inline Bool Not(Bool a) { return !a; }

}  // namespace meaning
// NOLINTEND(readability-identifier-naming)

inline double identity_of(Fold fold) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (fold == Fold::Min) return kInfinity;
  if (fold == Fold::Max) return -kInfinity;
  return fold == Fold::Sum ? 0 : 1;
}

inline double combine(Fold fold, double total, double value) {
  if (fold == Fold::Sum) return total + value;
  if (fold == Fold::Product) return total * value;
  if (std::isnan(total)) return total;
  return fold == Fold::Min ? meaning::Min(total, value) : meaning::Max(total, value);
}

}  // namespace tare::kernel
