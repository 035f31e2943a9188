// Does on many threads at once all that tare.h allows, for ThreadSanitizer to watch.
#include <tare.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace {

// Enough rows for an evaluation to share them among its workers.
constexpr double kRows = 200'000;
constexpr double kSumOfRows = kRows * (kRows + 1) / 2;
constexpr const char* kRules = R"(
param rate = 2
fn scaled(x) = x * rate
table levels for n in 1..200_000 {
  worth = scaled(n)
}
table units {
  key id
  hp: number
  | id     | hp |
  | rogue  | 22 |
  | knight | 30 |
  label = "{id} at {hp * rate}"
}
let total = sum(levels.worth)
check "alive" for u in units: u.hp > 0
)";

[[noreturn]] void fail(const char* message) {
  std::fprintf(stderr, "%s\n", message);
  std::_Exit(1);
}

void expect(bool holds, const char* otherwise) {
  if (!holds) fail(otherwise);
}

void must(tare_error* error) {
  if (error != nullptr) fail(tare_error_text(error));
}

tare_evaluation* start(const tare_model* model, tare_engine engine) {
  tare_options* options = nullptr;
  must(tare_options_new(&options));
  must(tare_options_engine(options, engine));
  must(tare_options_threads(options, 3));
  tare_evaluation* evaluation = nullptr;
  must(tare_evaluation_new(model, options, &evaluation));
  tare_options_free(options);
  return evaluation;
}

double number(tare_evaluation* evaluation, const char* formula) {
  double result = 0;
  must(tare_eval_number(evaluation, formula, &result));
  return result;
}

void turn_knobs(const tare_model* model, tare_engine engine, double rate) {
  expect(*tare_value_json(tare_model_outline(model)) == '{', "no outline");
  tare_evaluation* evaluation = start(model, engine);
  for (const double value : {rate, rate + 1}) {
    must(tare_set_number(evaluation, "rate", value));
    expect(number(evaluation, "total") == value * kSumOfRows, "a wrong total");
  }
  tare_value* report = nullptr;
  must(tare_check(evaluation, 1, &report));
  expect(tare_value_bool(tare_value_field(report, "ok")) == 1, "a check failed");
  tare_value_free(report);

  const char* const vary = "rate=1,2,3";
  const char* const show = "scaled(5)";
  tare_table* table = nullptr;
  must(tare_sweep(evaluation, &vary, 1, &show, 1, &table));
  expect(tare_table_numbers(table, 1)[2] == 15, "a wrong sweep");
  tare_table_free(table);
  tare_evaluation_free(evaluation);
}

void reload(const std::string& path, tare_engine engine) {
  std::string source = "let version = 0";
  std::ofstream(path) << source;
  tare_model* model = nullptr;
  must(tare_load(path.c_str(), nullptr, &model));
  tare_evaluation* evaluation = start(model, engine);
  tare_model_free(model);
  for (int version = 1; version <= 3; ++version) {
    source += " + 1";
    std::ofstream(path) << source;
    must(tare_reload(evaluation, nullptr));
    expect(number(evaluation, "version") == version, "a change was not reloaded");
  }
  tare_evaluation_free(evaluation);
}

void cancel(const tare_model* model, tare_engine engine) {
  tare_evaluation* evaluation = start(model, engine);
  std::atomic<bool> ended = false;
  std::thread canceller([&] {
    for (; !ended; std::this_thread::yield()) tare_cancel(evaluation);
  });
  double unused = 0;
  tare_error* error = nullptr;
  // A call may end before the other thread has had a turn.
  for (int attempt = 0; attempt < 10'000 && error == nullptr; ++attempt) {
    const std::string formula = "sum(sqrt(a.n + " + std::to_string(attempt) + ") for a in levels)";
    error = tare_eval_number(evaluation, formula.c_str(), &unused);
  }
  ended = true;
  canceller.join();
  expect(tare_error_get_kind(error) == TARE_ERROR_CANCELLED, "the work was not cancelled");
  tare_error_free(error);
  expect(number(evaluation, "total") == 2 * kSumOfRows, "a wrong total after a cancel");
  tare_evaluation_free(evaluation);
}

// Binds an array that other threads bind too, then lets two threads read the results.
void share_table(const tare_model* model, tare_engine engine) {
  static constexpr std::array<const char*, 2> kIds = {"imp", "ogre"};
  static constexpr std::array<double, 2> kHp = {8, 120};
  const std::array<tare_array, 2> columns = {{{"id", TARE_ARRAY_TEXT, kIds.data(), 0, nullptr},
                                              {"hp", TARE_ARRAY_DOUBLE, kHp.data(), 0, nullptr}}};
  tare_evaluation* evaluation = start(model, engine);
  must(tare_bind(evaluation, "units", columns.data(), 2, 2, nullptr, nullptr));
  tare_table* table = nullptr;
  must(tare_read(evaluation, "units", nullptr, 0, &table));
  const auto read = [table] {
    expect(*tare_value_json(tare_table_columns(table)) == '[', "no columns");
    expect(tare_table_numbers(table, 1)[1] == 120, "a wrong bound number");
    expect(std::string(tare_table_texts(table, 2)[1]) == "ogre at 240", "a wrong label");
  };
  {
    const std::jthread first(read);
    const std::jthread second(read);
    must(tare_set_number(evaluation, "rate", 9));
    expect(number(evaluation, "sum(units.hp) * rate") == 128 * 9, "a wrong bound total");
    tare_evaluation_free(evaluation);
  }
  tare_table_free(table);
}

void call(const tare_function* function) {
  for (int i = 0; i < 200; ++i) {
    const double argument = i;
    expect(tare_function_call(function, &argument) == 2 * argument, "a wrong function result");
  }
}

// Two threads call one function while its evaluation changes and ends.
void share_function(const tare_model* model, tare_engine engine) {
  tare_evaluation* evaluation = start(model, engine);
  tare_function* function = nullptr;
  must(tare_fetch(evaluation, "scaled", &function));
  {
    const std::jthread first(call, function);
    const std::jthread second(call, function);
    must(tare_set_number(evaluation, "rate", 9));
    expect(number(evaluation, "scaled(2)") == 18, "a wrong formula beside a function");
    tare_evaluation_free(evaluation);
  }
  tare_function_free(function);
}

}  // namespace

int main() {
  const std::string rules = kRules;
  tare_model* model = nullptr;
  must(tare_compile("rules.tare", rules.data(), rules.size(), nullptr, &model));
  std::vector<std::jthread> threads;
  for (const tare_engine engine : {TARE_ENGINE_INTERP, TARE_ENGINE_JIT}) {
    threads.emplace_back(turn_knobs, model, engine, 3);
    threads.emplace_back(turn_knobs, model, engine, 5);
    threads.emplace_back(reload, "reloaded" + std::to_string(engine) + ".tare", engine);
    threads.emplace_back(cancel, model, engine);
    threads.emplace_back(share_table, model, engine);
    threads.emplace_back(share_function, model, engine);
  }
  threads.clear();
  tare_model_free(model);
  std::puts("all threads agree");
}
