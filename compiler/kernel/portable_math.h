// For Tare's own sums: `<cmath>`'s powers and logarithms differ in their last bits between systems.
#pragma once

#include "compiler/kernel/elementary.h"

namespace tare::portable {

inline double pow(double base, double exponent) {
  // So that `pow(10, -5)` is the float that `0.00001` is.
  if (base == 10 && exponent < 0 && exponent >= -22)
    return 1 / kernel::elementary::power(base, -exponent);
  return kernel::elementary::power(base, exponent);
}
inline double exp(double x) { return kernel::elementary::exp(x); }
inline double log(double x) { return kernel::elementary::log(x); }
inline double log10(double x) {
  return kernel::elementary::scaled_log(x, kernel::elementary::kPerLnTen);
}

}  // namespace tare::portable
