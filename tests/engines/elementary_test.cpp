// Exponentials, logarithms and powers, against known values and the wider `long double`.
#include <catch2/catch.hpp>
#include <random>

#include "compiler/kernel/meaning.h"

namespace tare::kernel::meaning {
namespace {

using elementary::kInfinite;
using elementary::kNoNumber;

double ulps_off(double found, long double truth) {
  int exponent = 0;
  std::frexp(truth, &exponent);
  const long double ulp = std::ldexp(1.0L, std::max(exponent - 53, -1074));
  return static_cast<double>(std::fabs(found - truth) / ulp);
}

TEST_CASE("powers at the edges") {
  const std::vector<std::array<double, 3>> cases = {{10, 15, 1e15},
                                                    {2, -1, 0.5},
                                                    {-3, 2, 9},
                                                    {-2, 3, -8},
                                                    {16, 0.25, 2},
                                                    {1.5, 4, 5.0625},
                                                    {0, 0, 1},
                                                    {0, 5e-324, 0},
                                                    {-0.0, -1, kInfinite},
                                                    {-0.5, 2001, 0},
                                                    {2, 1024, kInfinite},
                                                    {1, kInfinite, 1},
                                                    {-1, kInfinite, 1},
                                                    {0.5, kInfinite, 0},
                                                    {kInfinite, 0, 1},
                                                    {kInfinite, -1, 0},
                                                    {-kInfinite, 3, -kInfinite},
                                                    {-1, 0x1p53 + 2, 1},
                                                    {-8, 0.5, kNoNumber},
                                                    {-1, 5e-324, kNoNumber},
                                                    {1, kNoNumber, kNoNumber},
                                                    {kNoNumber, 0, kNoNumber}};
  for (const auto [base, exponent, expected] : cases) {
    const double found = Power(base, exponent);
    CAPTURE(base, exponent, found);
    CHECK((std::isnan(expected) ? std::isnan(found) : BitsOf(found) == BitsOf(expected)));
  }
}

TEST_CASE("exponentials and logarithms at the edges") {
  CHECK(Exp(0) == 1);
  CHECK(Exp(-kInfinite) == 0);
  CHECK(Exp(710) == kInfinite);
  CHECK(std::isnan(Exp(kNoNumber)));
  CHECK(Log(2) == 0.6931471805599453);
  CHECK(Log10(0.001) == -3);
  for (const auto logarithm : {Log, Log2, Log10}) {
    CHECK(BitsOf(logarithm(1)) == 0);
    CHECK(logarithm(0) == -kInfinite);
    CHECK(logarithm(kInfinite) == kInfinite);
    CHECK(std::isnan(logarithm(-1)));
    CHECK(std::isnan(logarithm(kNoNumber)));
  }
}

TEST_CASE("powers and logarithms that a float can hold are exact") {
  for (int base = 2; base < 300; ++base) {
    double power = base;
    for (int exponent = 1; power < 0x1p53; ++exponent) {
      REQUIRE(Power(base, exponent) == power);
      REQUIRE(Power(base / 1024.0, exponent) == std::ldexp(power, -10 * exponent));
      if (base == 10) REQUIRE(Log10(power) == exponent);
      power *= base;
    }
    REQUIRE(Power(base * base, 0.5) == base);
    REQUIRE(Power(base * base, 1.5) == base * base * base);
  }
  CHECK(Power(10, 22) == 1e22);
  for (int exponent = -1074; exponent < 1024; ++exponent) {
    REQUIRE(Power(2, exponent) == std::ldexp(1, exponent));
    REQUIRE(Log2(std::ldexp(1, exponent)) == exponent);
  }
}

TEST_CASE("exponentials, logarithms and powers are within 1 ULP") {
  STATIC_REQUIRE(std::numeric_limits<long double>::digits >= 64);
  std::mt19937_64 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  double worst = 0;
  const auto note = [&](double found, long double truth) {
    const double off = ulps_off(found, truth);
    if (!(off <= worst) && !std::isnan(worst)) worst = off;
  };
  for (int round = 0; round < 50'000; ++round) {
    const double rate = between(-746, 709.7);
    note(Exp(rate), expl(rate));
    // Near sqrt(2) the series is at its worst, and the exponent that magnifies its error is
    // largest.
    for (const double x : {std::exp2(between(-1074, 1023)), between(0.5, 2), between(1.4, 1.43)}) {
      note(Log(x), logl(x));
      note(Log2(x), log2l(x));
      note(Log10(x), log10l(x));
      note(Power(x, rate / std::log(x)), powl(x, rate / std::log(x)));
    }
  }
  CHECK(worst < 1);
}

}  // namespace
}  // namespace tare::kernel::meaning
