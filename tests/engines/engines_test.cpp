// Holds the interpreter and the JIT, at every width, to the reference and to `engine.h`.
#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <thread>

#include "kernel_writer.h"
#include "random_kernel.h"
#include "reference.h"
#include "runtime/engine/interpreter/interpreter.h"
#include "support/diagnostics/diagnostic.h"
#include "trial.h"

namespace tare {
namespace {

using namespace kernel;
using Catch::Contains;

struct NamedEngine {
  std::string name;
  std::unique_ptr<Engine> engine;
};

std::vector<NamedEngine> all_engines() {
  std::vector<NamedEngine> engines;
  for (int lanes = load_jit()->lanes(); lanes >= 2; lanes /= 2) {
    engines.push_back({fmt::format("interpreter, {} lanes", lanes), make_interpreter(lanes)});
    engines.push_back({fmt::format("JIT, {} lanes", lanes), load_jit(lanes)});
  }
  return engines;
}

std::string first_difference(const Outcome& got, const Outcome& expected) {
  for (size_t output = 0; output < got.size(); ++output) {
    const auto [wrong, right] = std::ranges::mismatch(got[output], expected[output]);
    if (wrong == got[output].end()) continue;
    return fmt::format("item {} of output {} is {:#x}, not {:#x}", wrong - got[output].begin(),
                       output, *wrong, *right);
  }
  return "";
}

void require_agreement(const std::vector<NamedEngine>& engines, const Kernel& kernel,
                       const std::vector<Trial>& trials) {
  std::vector<Outcome> expected;
  expected.reserve(trials.size());
  for (const Trial& trial : trials) {
    expected.push_back(run_trial(kernel, trial, [&](auto& call) { run_reference(kernel, call); }));
  }
  for (const auto& [name, engine] : engines) {
    const std::unique_ptr<Executable> executable = engine->prepare(kernel);
    for (size_t index = 0; index < trials.size(); ++index) {
      const Outcome got =
          run_trial(kernel, trials[index], [&](auto& call) { executable->run(call); });
      INFO(name << ", " << trials[index].count << " positions from " << trials[index].begin);
      REQUIRE(first_difference(got, expected[index]) == "");
    }
  }
}

Register column(KernelWriter& writer, Kind kind) {
  return writer.load_row(kind, writer.argument(argument_index(kind, Input::Column)));
}

Kernel halving_kernel() {
  KernelWriter writer;
  const Register two = writer.number(2);
  writer.end_setup();
  const Registers last = writer.loop(
      {column(writer, Kind::Float)}, false,
      [&](Register, const Registers& carried) { return writer.apply(Op::Less, {two, carried[0]}); },
      [&](Register, const Registers& carried) {
        return Registers{writer.apply(Op::Divide, {carried[0], two})};
      });
  writer.accumulate(0, Fold::Max, last[0]);
  return writer.finish();
}

TEST_CASE("every pure operation gives the bits of its meaning") {
  require_agreement(all_engines(), every_operation_kernel(),
                    {{1, 0, 3000}, {2, 16, 33}, {3, 0, 1}, {4, 32, 7}, {5, 0, 20}, {6, 0, 20}});
}

TEST_CASE("the engines agree with the reference on random kernels") {
  const std::vector<NamedEngine> engines = all_engines();
  constexpr int64_t kCounts[] = {0, 1, 2, 7, 8, 15, 16, 17, 31};
  constexpr int64_t kLongCounts[] = {255, 256, 257, 1025};
  // `--rng-seed` tries other kernels.
  constexpr uint64_t kKernels = 30;
  for (uint64_t seed = Catch::rngSeed() * kKernels, made = 0; made < kKernels; ++seed, ++made) {
    const Kernel kernel = random_kernel(seed);
    INFO("seed " << seed << "\n" << to_text(kernel));
    require_agreement(engines, kernel,
                      {{seed, 48, kCounts[seed % std::size(kCounts)]},
                       {seed + 1, 0, kCounts[(seed + 4) % std::size(kCounts)]},
                       {seed + 2, 16, kLongCounts[seed % std::size(kLongCounts)]}});
  }
}

TEST_CASE("carried registers take their yields all at once") {
  KernelWriter writer;
  const Registers last = writer.loop(
      {column(writer, Kind::Int), writer.position(), writer.integer(5)}, false,
      [&](Register turn, const Registers&) {
        return writer.apply(Op::IntLess, {turn, writer.position()});
      },
      [](Register, const Registers& now) { return Registers{now[2], now[0], now[1]}; });
  for (Word index = 0; index < 3; ++index) writer.store(index, last[index]);
  require_agreement(all_engines(), writer.finish(), {{1, 0, 40}});
}

TEST_CASE("a block that no lane takes touches no memory") {
  KernelWriter writer;
  const Register never = writer.apply(Op::IntLess, {writer.position(), writer.integer(0)});
  const Register null = writer.integer(0);
  const Registers results = writer.branch(never, [&] {
    return Registers{writer.load(Kind::Int, null, null), writer.load_row(Kind::Bool, null)};
  });
  for (Word index = 0; index < 2; ++index) writer.store(index, results[index]);
  require_agreement(all_engines(), writer.finish(), {{1, 0, 21}});
}

TEST_CASE("a row is read only in the active lanes") {
  KernelWriter writer;
  const Register inside =
      writer.apply(Op::IntLess, {writer.position(), writer.integer(kTableSize - 3)});
  Word outputs = 0;
  for (const Kind kind : kKinds) {
    const Register table = writer.argument(argument_index(kind, Input::Table));
    const Register rest =
        writer.apply(Op::IntAdd, {table, writer.integer(kind == Kind::Bool ? 3 : 24)});
    writer.store(outputs++,
                 writer.branch(inside, [&] { return Registers{writer.load_row(kind, rest)}; })[0]);
  }
  require_agreement(all_engines(), writer.finish(), {{1, 0, 100}});
}

// Each of `count` values is worked out before any is used.
Kernel wide_kernel(int count) {
  KernelWriter writer;
  Registers values{column(writer, Kind::Float)};
  for (int index = 0; index < count; ++index) {
    values.push_back(writer.apply(Op::Add, {values.back(), values[0]}));
  }
  Register total = values[0];
  for (; !values.empty(); values.pop_back()) total = writer.apply(Op::Add, {total, values.back()});
  writer.store(0, total);
  return writer.finish();
}

TEST_CASE("long kernels with many values alive at once run") {
  require_agreement(all_engines(), wide_kernel(600), {{1, 0, 300}});
  std::vector<NamedEngine> interpreter;
  interpreter.push_back({"interpreter", make_interpreter()});
  require_agreement(interpreter, wide_kernel(50'000), {{1, 0, 17}});
}

TEST_CASE("a kernel too long for the JIT to optimise gives the same bits") {
  std::vector<NamedEngine> engines = all_engines();
  engines.resize(2);  // one width is slow enough
  require_agreement(engines, random_kernel(1, 220), {{1, 16, 37}});
}

TEST_CASE("a loop without end returns once it is told to stop") {
  const bool uniform = GENERATE(false, true);
  KernelWriter writer;
  const Register start = uniform ? writer.integer(0) : writer.position();
  writer.loop(
      {start}, uniform,
      [&](Register, const Registers& now) { return writer.apply(Op::IntEqual, {now[0], start}); },
      [&](Register turn, const Registers& now) {
        writer.call(Routine::AwaitCell, {turn}, {Kind::Bool});
        return now;
      });
  const Kernel kernel = writer.finish();
  for (const auto& [name, engine] : all_engines()) {
    struct State {
      std::atomic<bool> stop = false;
      int turns = 0;
    } state;
    const auto count_turn = [](RoutineContext* context, int64_t, const RoutineBatch*) noexcept {
      State& own = *reinterpret_cast<State*>(context);
      if (++own.turns == 100) own.stop = true;
    };
    engine->prepare(kernel)->run({.end = 1000,
                                  .call_routine = count_turn,
                                  .context = reinterpret_cast<RoutineContext*>(&state),
                                  .stop = &state.stop});
    INFO(name);
    CHECK(state.turns == 100);
  }
}

// Gives n + (n - 1) + ... + 0, by a kernel whose routine runs the same kernel again.
Word triangle(const Executable& executable, Word n) {
  const auto again = [](RoutineContext* context, int64_t, const RoutineBatch* batch) noexcept {
    const Word given = batch->operands[0];
    batch->results[0] =
        given == 0 ? 0 : triangle(*reinterpret_cast<Executable*>(context), given - 1);
  };
  Word result = 0;
  void* const outputs[] = {&result};
  const std::atomic<bool> stop = false;
  executable.run({.arguments = &n,
                  .outputs = outputs,
                  .end = 1,
                  .call_routine = again,
                  .context = std::bit_cast<RoutineContext*>(&executable),
                  .stop = &stop});
  return result;
}

TEST_CASE("kernels are prepared and run from several threads, and from their own calls") {
  KernelWriter writer;
  const Register n = writer.argument(0);
  writer.store(0, writer.apply(Op::IntAdd, {n, writer.call(Routine::Sin, {n}, {Kind::Int})[0]}));
  const Kernel kernel = writer.finish();
  for (const NamedEngine& named : all_engines()) {
    const std::unique_ptr<Executable> shared = named.engine->prepare(kernel);
    std::vector<Word> totals(3);
    std::vector<std::jthread> threads;
    threads.reserve(totals.size());
    for (Word& total : totals) {
      threads.emplace_back([&] {
        total = triangle(*named.engine->prepare(kernel), 10);
        for (int round = 0; round < 100; ++round) total += triangle(*shared, 20);
      });
    }
    threads.clear();
    INFO(named.name);
    CHECK(totals == std::vector<Word>(3, 55 + 100 * 210));
  }
}

TEST_CASE("a kernel prints as text") {
  CHECK(to_text(halving_kernel()) == R"(setup
  u0: float = 2
body
  u1: int = Argument 0
  v2: float = LoadRow(u1)
  v5: float = Loop(v2)
    count u3: int
    carry v4: float
    v6: bool = Less(u0, v4)
    while v6
    v7: float = Divide(v4, u0)
    yield v7
  Accumulate Max(v5) in output 0
)");
}

TEST_CASE("listings show vectors of the width asked for, and none wider") {
  for (int lanes = load_jit()->lanes(); lanes >= 2; lanes /= 2) {
    const std::unique_ptr<JitEngine> jit = load_jit(lanes);
    CHECK(jit->lanes() == lanes);
    const Kernel kernel = every_operation_kernel();
    CHECK_THAT(
        jit->listing(kernel, Listing::Llvm),
        Contains(fmt::format("fdiv <{} x double>", 2 * lanes)));  // a power takes two at once
#ifdef __x86_64__
    const std::string assembly = jit->listing(kernel, Listing::Assembly);
    CHECK_THAT(assembly, Contains("divpd"));
    CHECK((assembly.find("%zmm") != std::string::npos) == (lanes == 8));
    CHECK((assembly.find("%k1") != std::string::npos) == (lanes == 8));
    CHECK((assembly.find("%ymm") != std::string::npos) == (lanes >= 4));
#endif
  }
}

TEST_CASE("a width that no vector has is refused") {
  CHECK_THROWS_MATCHES(load_jit(3), Error, Catch::Predicate<Error>([](const Error& failure) {
                         return failure.diagnostics()[0].message ==
                                "the JIT cannot start: a vector holds 2, 4 or 8 numbers, not 3";
                       }));
}

}  // namespace
}  // namespace tare
