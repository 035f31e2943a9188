// WebAssembly's way to powers and logarithms gives the bits of a fused multiply-add.
#include "runtime/engine/interpreter/unfused_float.h"

#include <bit>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>
#include <vector>

#include "compiler/kernel/meaning.h"

namespace tare::interp {
namespace {

bool has_same_bits(double a, double b) {
  return std::bit_cast<uint64_t>(a) == std::bit_cast<uint64_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

// Of every size, near 1, round, and at each edge.
std::vector<double> awkward_numbers(int count) {
  std::vector<double> numbers = {0,      1,       2,     0.5,    10,       709.78, 745.13,
                                 5e-324, 1.7e308, 1e305, 1e-305, INFINITY, NAN};
  std::mt19937_64 random(7);
  for (int at = 0; at < count; ++at) {
    const double share = std::ldexp(static_cast<double>(random() >> 11), -53);
    numbers.insert(numbers.end(), {std::bit_cast<double>(random() >> 1), share * 750, share * 3,
                                   1 + std::ldexp(share - 0.5, -(at % 54)),
                                   std::ldexp(share, -(at % 1080)), std::round(share * 400) / 4});
  }
  for (size_t at = numbers.size(); at-- > 0;) numbers.push_back(0 - numbers[at]);
  return numbers;
}

TEST_CASE("exponentials and logarithms need no fused multiply-add") {
  namespace meaning = kernel::meaning;
  std::vector<double> wrong;
  for (const double x : awkward_numbers(10'000)) {
    if (!has_same_bits(unfused::exp(x), meaning::Exp(x)) ||
        !has_same_bits(unfused::log(x), meaning::Log(x)) ||
        !has_same_bits(unfused::log2(x), meaning::Log2(x)) ||
        !has_same_bits(unfused::log10(x), meaning::Log10(x)))
      wrong.push_back(x);
  }
  CHECK(wrong == std::vector<double>());
}

TEST_CASE("powers need no fused multiply-add") {
  const std::vector<double> numbers = awkward_numbers(40);
  std::vector<double> wrong;
  for (const double base : numbers) {
    for (const double exponent : numbers) {
      if (!has_same_bits(unfused::power(base, exponent), kernel::meaning::Power(base, exponent)))
        wrong.insert(wrong.end(), {base, exponent});
    }
  }
  CHECK(wrong == std::vector<double>());
}

}  // namespace
}  // namespace tare::interp
