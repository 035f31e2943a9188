// Each function is written once, without branches, and the compiler vectorises the loop over it.
#include "runtime/engine/routines/trigonometry.h"

#include "runtime/engine/routines/angle_reduction.h"

namespace tare::routines {
namespace {

using kernel::Routine;
using namespace kernel::elementary;  // NOLINT(google-build-using-namespace)

// Each polynomial, lowest power first, meets its function at the Chebyshev points of its range.
// (sin r - r) / r^3, in r^2 from 0 to 0.617:
constexpr std::array kSineTail{
    -0x1.5555555555555p-3,  0x1.1111111111110p-7,  -0x1.a01a01a019936p-13, 0x1.71de3a5460533p-19,
    -0x1.ae64541251e39p-26, 0x1.61217eaffbfdbp-33, -0x1.ab179e14267cdp-41};
// (cos r - 1 + r^2 / 2) / r^4, likewise:
constexpr std::array kCosineTail{0x1.5555555555555p-5,  -0x1.6c16c16c16966p-10,
                                 0x1.a01a019f4e7d9p-16, -0x1.27e4fa179895fp-22,
                                 0x1.1eeb68a508535p-29, -0x1.907d724680d4ep-37};
// (atan t - t) / t^3, in t^2 from 0 to 0.1716:
constexpr std::array kArctangentTail{
    -0x1.5555555555555p-2, 0x1.9999999999953p-3, -0x1.249249248d7d1p-3, 0x1.c71c71c3035c8p-4,
    -0x1.745d165db0b8dp-4, 0x1.3b1392d24f335p-4, -0x1.110e878213482p-4, 0x1.e19a07798598ep-5,
    -0x1.ac7a3950dffbap-5, 0x1.74dc387c1a6f4p-5, -0x1.1b2f96cc7eca8p-5, 0x1.0aca40aeebce0p-6};

// A cosine is the sine of one quarter turn more.
double sine(ReducedAngle angle, uint64_t more_quarters) {
  const auto [r, r_low] = angle.rest;
  const WideNumber square = wide_product(r, r);
  const WideNumber parabola = wide_sum(1.0, -0.5 * square.high);
  const WideNumber cube = wide_product(square.high, r);
  const double tail = polynomial(kSineTail, square.high);
  const double odd = r + fused(cube.high, tail,
                               fused(fused(square.low, r, cube.low), tail, r_low * parabola.high));
  const double even =
      parabola.high + fused(square.high * square.high, polynomial(kCosineTail, square.high),
                            fused(-r, r_low, fused(-0.5, square.low, parabola.low)));
  const uint64_t quarters = angle.quarters + more_quarters;
  const double value = pick((quarters & 1) != 0, even, odd);
  // Adding 0 turns a negative zero into the language's only zero.
  return pick((quarters & 2) != 0, -value, value) + 0.0;
}

double arctangent(double y, double x) {
  constexpr double kTangentOfSixteenth = 0x1.a827999fcef32p-2;  // of a turn
  const bool is_steep = magnitude(x) < magnitude(y);
  double near = pick(is_steep, magnitude(x), magnitude(y));
  double far = pick(is_steep, magnitude(y), magnitude(x));
  // Only their ratio counts, so they are moved away from both ends of the scale.
  const double scale = pick(far > 0x1p1000, 0x1p-4, pick(far < 0x1p-800, 0x1p200, 1));
  near = pick(far == kInfinite, pick(near == kInfinite, 1, 0), near * scale);
  far = pick(far == kInfinite, 1, pick(far == 0, 1, far * scale));

  // The angle is some eighths of a turn, and then atan(t) forwards or back.
  const bool is_diagonal = near > kTangentOfSixteenth * far;
  const WideNumber rise = two_sum(near, pick(is_diagonal, -far, 0));
  const WideNumber run = wide_sum(far, pick(is_diagonal, near, 0));
  const double t = rise.high / run.high;
  const double t_low = fused(-t, run.low, fused(-t, run.high, rise.high) + rise.low) / run.high;
  const double square = t * t;
  const double rest =
      fused(square * t, polynomial(kArctangentTail, square), fused(-square, t_low, t_low));
  double eighths = pick(is_diagonal, 1, 0);
  eighths = pick(is_steep, 2 - eighths, eighths);
  eighths = pick(x < 0, 4 - eighths, eighths);
  const double way = pick(is_steep, -1, 1) * pick(x < 0, -1, 1);

  // `kQuarterTurn.high` ends in three zeros, so this product is exact.
  const WideNumber sum = wide_sum(eighths * 0.5 * kQuarterTurn.high, way * t);
  const double angle = sum.high + fused(way, rest, fused(eighths * 0.5, kQuarterTurn.low, sum.low));
  return pick(unordered(x, y), kNoNumber, pick(y < 0, -angle, angle) + 0.0);
}

[[gnu::flatten]] void run_lanes(Routine routine, const RoutineBatch& batch) {
  const int64_t lanes = batch.lanes;
  const Word* const first = batch.operands;
  Word* const results = batch.results;
  const auto number = [](Word word) { return std::bit_cast<double>(word); };
  if (routine == Routine::Atan2) {
    const Word* const second = first + batch.stride;
#pragma omp simd
    for (int64_t lane = 0; lane < lanes; ++lane)
      results[lane] = std::bit_cast<Word>(arctangent(number(first[lane]), number(second[lane])));
    return;
  }
  const uint64_t more_quarters = routine == Routine::Cos ? 1 : 0;
#pragma omp simd
  for (int64_t lane = 0; lane < lanes; ++lane)
    results[lane] =
        std::bit_cast<Word>(sine(reduce_small_angle(number(first[lane])), more_quarters));
  for (int64_t lane = 0; lane < lanes; ++lane) {
    const double angle = number(first[lane]);
    if (magnitude(angle) < kLargeAngle) continue;
    results[lane] = std::bit_cast<Word>(
        std::isfinite(angle) ? sine(reduce_large_angle(angle), more_quarters) : kNoNumber);
  }
}

#ifdef __x86_64__
[[gnu::flatten, gnu::target("avx2,fma")]] void run_lanes_with_avx2(Routine routine,
                                                                   const RoutineBatch& batch) {
  run_lanes(routine, batch);
}
#endif

}  // namespace

void run_trigonometry(Routine routine, const RoutineBatch& batch, [[maybe_unused]] bool vectors) {
#ifdef __x86_64__
  if (vectors && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return run_lanes_with_avx2(routine, batch);
#endif
  run_lanes(routine, batch);
}

}  // namespace tare::routines
