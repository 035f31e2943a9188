// Calls SLEEF's `cinz` functions, the ones that use no fused multiply-add, at each vector width.
#include "runtime/engine/routines/maths.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <limits>

namespace tare::routines {
namespace {

using kernel::Routine;

// Fills `results` from `x` and `y`, one vector of each.
using VectorStep = void (*)(Routine routine, const Word* x, const Word* y, Word* results);

constexpr int kMostLanes = 8;
constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

}  // namespace

// Defines `step_LANES`, a `VectorStep`. `sleef.h` declares a width's functions only where the whole
// file is built for it, so they are declared here, for the processor feature in `target`.
// Adding 0 turns a negative zero into the language's only zero.
// NOLINTBEGIN(bugprone-macro-parentheses, misc-redundant-expression, readability-identifier-naming)
#define TARE_VECTOR_STEP(lanes, Vector, isa, target)                                           \
  extern "C" {                                                                                 \
  target Vector Sleef_cinz_sind##lanes##_u10##isa(Vector);                                     \
  target Vector Sleef_cinz_cosd##lanes##_u10##isa(Vector);                                     \
  target Vector Sleef_cinz_atan2d##lanes##_u10##isa(Vector, Vector);                           \
  }                                                                                            \
  target static Vector apply_##lanes(Routine routine, Vector x, Vector y) {                    \
    if (routine == Routine::Sin) return Sleef_cinz_sind##lanes##_u10##isa(x);                  \
    if (routine == Routine::Cos) return Sleef_cinz_cosd##lanes##_u10##isa(x);                  \
    return Sleef_cinz_atan2d##lanes##_u10##isa(x, y);                                          \
  }                                                                                            \
  target static void step_##lanes(Routine routine, const Word* xs, const Word* ys, Word* to) { \
    Vector x;                                                                                  \
    Vector y;                                                                                  \
    std::memcpy(&x, xs, sizeof x);                                                             \
    std::memcpy(&y, ys, sizeof y);                                                             \
    Vector result = apply_##lanes(routine, x + 0.0, y + 0.0) + 0.0;                            \
    result = x == x && y == y && result == result ? result : Vector{} + kUndefined;            \
    std::memcpy(to, &result, sizeof result);                                                   \
  }

TARE_VECTOR_STEP(1, double, purec, )
#ifdef __x86_64__
using Vector2 [[gnu::vector_size(16)]] = double;
using Vector4 [[gnu::vector_size(32)]] = double;
using Vector8 [[gnu::vector_size(64)]] = double;
TARE_VECTOR_STEP(2, Vector2, sse2, )
TARE_VECTOR_STEP(4, Vector4, avx, [[gnu::target("avx")]])
TARE_VECTOR_STEP(8, Vector8, avx512fnofma, [[gnu::target("avx512f")]])
#endif
#undef TARE_VECTOR_STEP
// NOLINTEND(bugprone-macro-parentheses, misc-redundant-expression, readability-identifier-naming)

namespace {

VectorStep step_for([[maybe_unused]] int lanes) {
#ifdef __x86_64__
  if (lanes == 8) return step_8;
  if (lanes == 4) return step_4;
  if (lanes == 2) return step_2;
#endif
  return step_1;
}

}  // namespace

int widest_maths_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return 8;
  return __builtin_cpu_supports("avx") ? 4 : 2;
#else
  return 1;
#endif
}

void run_maths(Routine routine, const RoutineBatch& batch, int lanes) {
  const VectorStep step = step_for(lanes);
  const Word* x = batch.operands;
  const Word* y = batch.operands + (batch.operand_count - 1) * batch.stride;
  int64_t at = 0;
  for (; at + lanes <= batch.lanes; at += lanes) {
    if (std::any_of(batch.active + at, batch.active + at + lanes, std::identity())) {
      step(routine, x + at, y + at, batch.results + at);
    }
  }
  const int64_t rest = batch.lanes - at;
  if (rest == 0) return;
  std::array<Word, kMostLanes> padded_x{};
  std::array<Word, kMostLanes> padded_y{};
  std::array<Word, kMostLanes> results{};
  std::copy_n(x + at, rest, padded_x.begin());
  std::copy_n(y + at, rest, padded_y.begin());
  step(routine, padded_x.data(), padded_y.data(), results.data());
  std::copy_n(results.begin(), rest, batch.results + at);
}

}  // namespace tare::routines
