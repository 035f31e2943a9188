// Each loop is written once, plainly, and the compiler vectorises it for each instruction set.
#include "runtime/engine/interpreter/lane_loops.h"

#include "compiler/kernel/kernel.h"
#include "runtime/engine/interpreter/unfused_float.h"
#include "runtime/engine/interpreter/word_ops.h"

namespace tare::interp {
namespace {

using kernel::Fold;
using kernel::kPartials;
using kernel::Op;

template <auto kFunction, int kOperands, unsigned kUniform>
void map(Word* out, const Word* a, const Word* b, const Word* c, int64_t count) {
  constexpr unsigned kVarying = ((1U << kOperands) - 1) & ~kUniform;
  const Word only_a = (kUniform & 1U) != 0 ? *a : 0;
  const Word only_b = (kUniform & 2U) != 0 ? *b : 0;
  const Word only_c = (kUniform & 4U) != 0 ? *c : 0;
#pragma omp simd
  for (int64_t lane = 0; lane < count; ++lane) {
    out[lane] =
        kFunction((kVarying & 1U) != 0 ? a[lane] : only_a, (kVarying & 2U) != 0 ? b[lane] : only_b,
                  (kVarying & 4U) != 0 ? c[lane] : only_c);
  }
}

Word first_word(Word a, Word /*b*/, Word /*c*/) { return a; }

template <Fold kFold>
void accumulate(double* __restrict partials, const Word* __restrict values, int64_t count) {
  const auto fold_in = [&](int64_t first, int64_t lanes) {
#pragma omp simd
    for (int64_t lane = 0; lane < lanes; ++lane) {
      partials[lane] = combine(kFold, partials[lane], from_word<double>(values[first + lane]));
    }
  };
  int64_t done = 0;
  for (; done + kPartials <= count; done += kPartials) fold_in(done, kPartials);
  fold_in(done, count - done);
}

void count_up(Word* out, Word first, int64_t count) {
  for (int64_t lane = 0; lane < count; ++lane) out[lane] = first + lane;
}

template <class To, class From>
void convert(To* __restrict out, const From* __restrict values, int64_t count) {
  for (int64_t lane = 0; lane < count; ++lane) out[lane] = static_cast<To>(values[lane]);
}

int64_t intersect(Word* out, const Word* a, const Word* b, int64_t count) {
  int64_t total = 0;
#pragma omp simd reduction(+ : total)
  for (int64_t lane = 0; lane < count; ++lane) {
    const Word both = a[lane] & b[lane];
    out[lane] = both;
    total += both;
  }
  return total;
}

// `run<loop>` is a copy of the loop, compiled with the attributes given.
#define TARE_INSTRUCTION_SET(name, ...)                     \
  struct name {                                             \
    template <auto kLoop, class Result, class... Arguments> \
    [[__VA_ARGS__]] static Result run(Arguments... all) {   \
      return kLoop(all...);                                 \
    }                                                       \
  }

TARE_INSTRUCTION_SET(Baseline, gnu::flatten);
#ifdef __x86_64__
TARE_INSTRUCTION_SET(Avx2, gnu::flatten, gnu::target("avx2,fma"));
TARE_INSTRUCTION_SET(Avx512, gnu::flatten, gnu::target("avx512f,avx512dq,avx512bw,avx512vl,fma"));
#endif

// At least one operand is varying, so the search starts just below "all uniform".
template <class Set, auto kFunction, int kOperands, unsigned kUniform = (1U << kOperands) - 2>
LaneLoop variant(unsigned uniform) {
  if constexpr (kUniform > 0) {
    if (uniform != kUniform) return variant<Set, kFunction, kOperands, kUniform - 1>(uniform);
  }
  return Set::template run<map<kFunction, kOperands, kUniform>>;
}

template <class Set>
LaneLoop for_op(Op op, unsigned uniform) {
#ifdef __wasm__
  if (op == Op::Exp) return variant<Set, on_words<unfused::exp, double, 1>, 1>(uniform);
  if (op == Op::Log) return variant<Set, on_words<unfused::log, double, 1>, 1>(uniform);
  if (op == Op::Log2) return variant<Set, on_words<unfused::log2, double, 1>, 1>(uniform);
  if (op == Op::Log10) return variant<Set, on_words<unfused::log10, double, 1>, 1>(uniform);
  if (op == Op::Power) return variant<Set, on_words<unfused::power, double, 2>, 2>(uniform);
#endif
  switch (op) {
#define TARE_CASE(name, result, operand, count) \
  case Op::name:                                \
    return variant<Set, TARE_ON_WORDS(name, operand, count), count>(uniform);
    TARE_PURE_OPS(TARE_CASE)
#undef TARE_CASE
    default:
      return variant<Set, select_word, 3>(uniform);
  }
}

template <class Set>
FoldLoop for_fold(Fold fold) {
  if (fold == Fold::Sum) return Set::template run<accumulate<Fold::Sum>>;
  if (fold == Fold::Product) return Set::template run<accumulate<Fold::Product>>;
  if (fold == Fold::Min) return Set::template run<accumulate<Fold::Min>>;
  return Set::template run<accumulate<Fold::Max>>;
}

template <class Set>
constexpr LaneLoops kLoops = {
    .for_op = for_op<Set>,
    .for_fold = for_fold<Set>,
    .copy = Set::template run<map<first_word, 1, 0>>,
    .fill = Set::template run<map<first_word, 1, 1>>,
    .count_up = Set::template run<count_up>,
    .from_bytes = Set::template run<convert<Word, uint8_t>>,
    .to_bytes = Set::template run<convert<uint8_t, Word>>,
    .intersect = Set::template run<intersect>,
};

}  // namespace

const LaneLoops& lane_loops([[maybe_unused]] int lanes) {
#ifdef __x86_64__
  if (lanes >= 8 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512vl")) {
    return kLoops<Avx512>;
  }
  if (lanes >= 4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return kLoops<Avx2>;
  }
#endif
  return kLoops<Baseline>;
}

}  // namespace tare::interp
