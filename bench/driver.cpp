// Times a formula as a slider would drive it: change one knob, then evaluate again.

#include <array>
#include <stdexcept>

#include "runtime/eval/evaluation.h"
#include "timing.h"

namespace {

constexpr std::string_view kUsage =
    "usage: tare_bench FILE FORMULA auto|jit|interp THREADS CALLS KNOB VALUE OTHER [TABLE=PATH...]";

struct Request {
  std::string file;
  std::string formula;
  int calls = 1;
  std::string knob;
  // The checksum is taken with the first.
  std::array<std::string, 2> values;
  tare::EvaluationOptions options;
};

Request parse_request(const std::vector<std::string>& words) {
  constexpr size_t kFixedWords = 8;
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument(std::string(kUsage));
  };
  const std::map<std::string, tare::EngineChoice> engines{
      {"auto", tare::EngineChoice::Auto},
      {"jit", tare::EngineChoice::Jit},
      {"interp", tare::EngineChoice::Interpreter}};
  require(words.size() >= kFixedWords && engines.contains(words[2]));
  Request request{words[0], words[1], std::stoi(words[4]), words[5], {words[6], words[7]}};
  require(request.calls > 0);
  request.options.engine = engines.at(words[2]);
  request.options.threads = std::stoi(words[3]);
  for (const std::string& word : std::span(words).subspan(kFixedWords)) {
    const size_t equals = word.find('=');
    require(equals != std::string::npos);
    request.options.data[word.substr(0, equals)] = word.substr(equals + 1);
  }
  return request;
}

bench::Checksum checksum_of(const tare::Value& value) {
  bench::Checksum checksum;
  for (const tare::Value& item :
       value.is<tare::List>() ? value.as<tare::List>() : tare::List{value}) {
    if (!item.is<double>()) throw std::runtime_error("the formula must give only numbers");
    checksum.push_back(item.as<double>());
  }
  return checksum;
}

void measure(const Request& request) {
  tare::Evaluation evaluation(tare::load_model(request.file), request.options);
  const auto formula = evaluation.compile(request.formula);
  std::array<tare::Value, 2> results;
  int turns_left = bench::kRounds * request.calls + 1;
  const auto turn_knob = [&] {
    const int side = --turns_left % 2;
    evaluation.set(request.knob, request.values[side]);
    results[side] = evaluation.evaluate(formula).value;
  };
  turn_knob();  // loads the data and compiles
  const double seconds = bench::best_seconds(request.calls, turn_knob);
  if (checksum_of(results[0]) == checksum_of(results[1])) {
    throw std::runtime_error("the knob does not change the result, so the time means nothing");
  }
  bench::report(seconds, checksum_of(results[0]));
}

}  // namespace

int main(int argc, char** argv) {
  try {
    measure(parse_request({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 2;
  }
}
