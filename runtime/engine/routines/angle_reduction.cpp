// Multiplies an angle's digits by just those digits of 2 / pi that reach the last turn.
#include "runtime/engine/routines/angle_reduction.h"

#include <array>
#include <cmath>
#include <cstdlib>

namespace tare::routines {
namespace {

constexpr int kLimbBits = 32;
constexpr int kLimbs =
    6;  // no float is within 2^-62 of a quarter turn, so this leaves 70 good bits
// 2 / pi, from the 32 bits before the point.
constexpr auto kTwoOverPi = std::to_array<uint32_t>(
    {0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
     0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
     0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
     0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
     0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab});

// The 32 bits whose first is worth 2^-(`place` + 1).
uint64_t limb_at(int place) {
  const auto [index, shift] = std::div(place + kLimbBits, kLimbBits);
  const uint64_t pair = uint64_t{kTwoOverPi[index]} << kLimbBits | kTwoOverPi[index + 1];
  return static_cast<uint32_t>(pair >> (kLimbBits - shift));
}

}  // namespace

ReducedAngle reduce_large_angle(double angle) {
  using kernel::elementary::wide_product;
  using kernel::elementary::wide_sum;
  constexpr int kDigits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const auto digits =
      static_cast<uint64_t>(std::ldexp(std::frexp(std::fabs(angle), &exponent), kDigits));

  // The angle as a fraction of a turn, last limb first. Earlier digits give only whole turns.
  std::array<uint32_t, kLimbs> turns{};
  for (int half = 0; half < 2; ++half) {
    const uint64_t factor = static_cast<uint32_t>(digits >> (half * kLimbBits));
    uint64_t carry = 0;
    for (int limb = half; limb < kLimbs; ++limb) {
      carry += factor * limb_at(exponent - kDigits - 2 + (kLimbs - 1 - limb + half) * kLimbBits) +
               turns[limb];
      turns[limb] = static_cast<uint32_t>(carry);
      carry >>= kLimbBits;
    }
  }

  // Taking off the nearest quarter leaves the first limb signed.
  constexpr int kQuarterShift = kLimbBits - 2;
  const int64_t quarters = (int64_t{turns.back()} + (1 << (kQuarterShift - 1))) >> kQuarterShift;
  WideNumber rest{
      std::ldexp(static_cast<double>(turns.back() - (quarters << kQuarterShift)), -kQuarterShift),
      0};
  for (int limb = 1; limb < kLimbs; ++limb) {
    const WideNumber sum =
        two_sum(rest.high, std::ldexp(turns[kLimbs - 1 - limb], -kQuarterShift - limb * kLimbBits));
    rest = {sum.high, rest.low + sum.low};
  }
  const WideNumber radians = wide_product(rest.high, kQuarterTurn.high);
  const double sign = std::copysign(1.0, angle);
  return {static_cast<uint64_t>(angle < 0 ? -quarters : quarters),
          wide_sum(sign * radians.high, sign * (radians.low + (rest.high * kQuarterTurn.low +
                                                               rest.low * kQuarterTurn.high)))};
}

}  // namespace tare::routines
