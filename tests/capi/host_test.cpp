// Living in another program: its threads, stacks, modes and output, and its wish to stop.
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <cfenv>
#include <chrono>
#include <clocale>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;

constexpr std::string_view kLongWork = R"(
param n: int = 300000
param k (range: 0..10) = 1
let total = sum(sqrt(i * k) / 3 for i in 1..n)
check "small": total < 10
fn third(x) = x / 3 + median([x, 1, 2])
)";

using Progress = std::function<bool(double fraction)>;

void follow_progress(const OwnedEvaluation& rules, Progress& progress) {
  const auto call = [](void* user, const char*, double fraction) {
    return (*static_cast<Progress*>(user))(fraction) ? 1 : 0;
  };
  ok(tare_on_progress(rules.get(), call, &progress));
}

void run_with_stack(size_t bytes, std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
  const auto start = [](void* task) -> void* {
    (*static_cast<std::function<void()>*>(task))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// A whole life of some handles, with no assertion, as those are for one thread. NaN is a failure.
double total_of(const tare_model* model, const tare_options* options, double k) {
  tare_evaluation* rules = nullptr;
  double total = 0;
  tare_error_free(tare_evaluation_new(model, options, &rules));
  tare_error_free(tare_set_number(rules, "k", k));
  tare_error_free(tare_reload(rules, nullptr));
  tare_error_free(tare_eval_number(rules, "total", &total));
  tare_function* third = nullptr;
  tare_error_free(tare_fetch(rules, "third", &third));
  tare_evaluation_free(rules);
  const double argument = 3;
  const double more = tare_function_call(third, &argument);
  tare_function_free(third);
  return more == 3 ? total : std::nan("");
}

}  // namespace

TEST_CASE("progress comes on the caller's own stack, and cannot use its evaluation") {
  const OwnedEvaluation rules = evaluation_of(kLongWork);
  const OwnedEvaluation other = evaluation_of(kLongWork);
  const std::thread::id caller = std::this_thread::get_id();
  int calls = 0;
  Progress progress = [&](double fraction) {
    ++calls;
    CHECK(std::this_thread::get_id() == caller);
    CHECK(on_threads_own_stack());
    CHECK((fraction >= 0 && fraction <= 1));
    CHECK_THAT(failure(tare_unset(rules.get(), nullptr), TARE_ERROR_USAGE), Contains("is busy"));
    CHECK(number(other, "k + 1") == 2);
    return true;
  };
  follow_progress(rules, progress);
  CHECK(number(rules, "total") == number(other, "total"));
  CHECK(calls > 0);
}

TEST_CASE("any long call can be cancelled, and the evaluation is as good afterwards") {
  const OwnedEvaluation rules = evaluation_of(kLongWork);
  Progress progress = [](double) { return false; };
  follow_progress(rules, progress);
  tare_value* value = nullptr;
  const std::array knobs{"k"};
  failure(tare_eval(rules.get(), "total", &value), TARE_ERROR_CANCELLED);
  failure(tare_check(rules.get(), 1, &value), TARE_ERROR_CANCELLED);
  failure(tare_explain(rules.get(), "total", &value), TARE_ERROR_CANCELLED);
  failure(tare_solve(rules.get(), "total == 5", "k", &value), TARE_ERROR_CANCELLED);
  failure(tare_tune(rules.get(), knobs.data(), 1, &value), TARE_ERROR_CANCELLED);
  progress = [](double) { return true; };
  tare_cancel(rules.get());  // no call is running
  CHECK(number(rules, "total") == number(evaluation_of(kLongWork), "total"));
}

TEST_CASE("another thread can cancel, even inside one row") {
  const char* formula =
      GENERATE("total", "sum(sum(sum(sqrt(i * j + h) for h in 1..n) for j in 1..n) for i in 1..2)");
  const OwnedEvaluation rules =
      evaluation_of(kLongWork, new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT)).get());
  ok(tare_set_number(rules.get(), "n", 1e9));
  {
    const std::jthread canceller([&](const std::stop_token& done) {
      constexpr std::chrono::milliseconds kPause{30};
      for (; !done.stop_requested(); tare_cancel(rules.get())) std::this_thread::sleep_for(kPause);
    });
    double total = 0;
    failure(tare_eval_number(rules.get(), formula, &total), TARE_ERROR_CANCELLED);
  }
  ok(tare_set_number(rules.get(), "n", 1));
  CHECK(number(rules, "total") == 1.0 / 3);
}

TEST_CASE("a knob whose setting is cancelled keeps its value") {
  const Folder folder;
  const OwnedEvaluation rules =
      evaluation_of("param least = 0\ntable t from \"" + folder.write("t.csv", "id,x\n1,5\n2,9\n") +
                    "\" where x > least {\n key id: int\n x: number\n}\n");
  ok(tare_set_number(rules.get(), "least", 1));
  ok(tare_set_number(rules.get(), "t.2.x", 10));
  Progress progress = [](double) { return false; };
  follow_progress(rules, progress);
  failure(tare_set_number(rules.get(), "least", 6), TARE_ERROR_CANCELLED);
  progress = [](double) { return true; };
  CHECK(json(rules, "t.x") == "[5, 10]");
}

TEST_CASE("evaluations of one model run on separate threads") {
  const OwnedModel model = compile(kLongWork);
  const OwnedOptions options = new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT));
  std::array<double, 4> totals{1, 2, 3, 4};
  {
    std::vector<std::jthread> threads;
    threads.reserve(totals.size());
    for (double& total : totals)
      threads.emplace_back([&] { total = total_of(model.get(), options.get(), total); });
  }
  double k = 0;
  for (const double total : totals) CHECK(total == total_of(model.get(), nullptr, ++k));
}

TEST_CASE("a small stack is enough for a long chain of definitions") {
  constexpr int kLinks = 900;
  std::string source = "param k = 0\nlet a0 = k\nfn third(x) = x + total - total\n";
  for (int link = 1; link <= kLinks; ++link)
    source += "let a" + std::to_string(link) + " = a" + std::to_string(link - 1) + " + 1\n";
  source += "let total = a" + std::to_string(kLinks) + "\n";
  const OwnedOptions options = new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT));
  double total = 0;
  run_with_stack(size_t{128} << 10, [&] {
    tare_model* model = nullptr;
    tare_error_free(tare_compile("a.tare", source.data(), source.size(), nullptr, &model));
    total = total_of(model, options.get(), 1);
    tare_model_free(model);
  });
  CHECK(total == kLinks + 1);
}

TEST_CASE("the host's floating-point mode changes no result, and is kept") {
  const OwnedOptions options = new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT));
  const char* formula = "[total, 0.1 + 0.2, 1 / 3, 2 ^ 0.5]";
  const std::string usual = json(evaluation_of(kLongWork), formula);
  // On a new thread, so that Tare's first call there finds the odd mode.
  std::jthread([&] {
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const OwnedEvaluation rules = evaluation_of(kLongWork, options.get());
    CHECK(json(rules, formula) == usual);
    double result = 0;
    failure(tare_eval_number(rules.get(), "(k - 1) / (k - 1)", &result));
    CHECK(std::fegetround() == FE_UPWARD);
  }).join();
}

TEST_CASE("the host's locale changes no result, and is kept") {
  const Folder folder;
  folder.write("a.csv", "x\n1.5\n");
  folder.write("é.csv", "x\n2.5\n");
  const std::string source = "table t from \"" + folder.path("?.csv") + "\" {\n x: number\n}\n";
  const std::string usual = json(evaluation_of(source), "t.x");
  const locale_t other = newlocale(LC_ALL_MASK, "C.UTF-8", nullptr);
  REQUIRE(other != nullptr);
  const locale_t before = uselocale(other);
  CHECK(json(evaluation_of(source), "t.x") == usual);
  CHECK(uselocale(before) == other);
  freelocale(other);
}

TEST_CASE("a signal that the host has blocked stays blocked during a call") {
  const OwnedEvaluation rules = evaluation_of(kLongWork);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  REQUIRE(raise(SIGUSR1) == 0);
  CHECK(number(rules, "k") == 1);  // were it let through, the process would end
  int taken = 0;
  sigwait(&signals, &taken);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

TEST_CASE("nothing is printed") {
  const Folder folder;
  std::FILE* capture = std::fopen(folder.path("printed").c_str(), "w");
  REQUIRE(capture != nullptr);
  const OwnedModel model = compile(kLongWork);
  const OwnedEvaluation rules = evaluation_of(model);
  const OwnedOptions jit = new_options(TARE_ENGINE_JIT);
  std::fflush(nullptr);
  const std::array saved{dup(STDOUT_FILENO), dup(STDERR_FILENO)};
  dup2(fileno(capture), STDOUT_FILENO);
  dup2(fileno(capture), STDERR_FILENO);
  total_of(model.get(), jit.get(), 1);
  tare_value* value = nullptr;
  tare_error_free(tare_eval(rules.get(), "1 +", &value));
  tare_error_free(tare_check(rules.get(), 1, &value));
  tare_value_free(value);
  std::fflush(nullptr);
  dup2(saved[0], STDOUT_FILENO);
  dup2(saved[1], STDERR_FILENO);
  for (const int descriptor : saved) close(descriptor);
  std::fclose(capture);
  CHECK(std::filesystem::file_size(folder.path("printed")) == 0);
}

}  // namespace tare::test
