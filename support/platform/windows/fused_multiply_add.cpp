// Takes the place of MinGW's `fma`, which rounds more than once and so gives other bits.
#include <bit>
#include <cstdint>

namespace {

__extension__ using Quad = __float128;
__extension__ using QuadBits = unsigned __int128;

[[gnu::target("fma")]] double in_hardware(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}

// A quad holds the product exactly. The sum is rounded to odd, so that rounding it again is right.
double in_software(double a, double b, double c) {
  const Quad product = static_cast<Quad>(a) * b;
  const Quad sum = product + c;
  const Quad from_c = sum - product;
  const Quad lost = (product - (sum - from_c)) + (c - from_c);
  auto bits = std::bit_cast<QuadBits>(sum);
  if ((lost < 0 || lost > 0) && (bits & 1) == 0) bits += (lost > 0) == (sum > 0) ? 1 : -1;
  return static_cast<double>(std::bit_cast<Quad>(bits));
}

}  // namespace

extern "C" double fma(double a, double b, double c) {
  return __builtin_cpu_supports("fma") ? in_hardware(a, b, c) : in_software(a, b, c);
}
