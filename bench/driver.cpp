// Times a formula as a host's slider would drive it: change one knob, then evaluate again.

#include <map>
#include <sstream>
#include <stdexcept>
#include <tare.hpp>

#include "timing.h"

namespace {

constexpr std::string_view kUsage =
    "usage: tare_bench FILE FORMULA auto|jit|interp THREADS CALLS KNOB VALUE OTHER,... "
    "[TABLE=PATH...]";

struct Request {
  std::string file;
  std::string formula;
  int calls = 1;
  std::string knob;
  // The checksum is taken with the first.
  std::vector<std::string> values;
  tare::Options options;
};

Request parse_request(const std::vector<std::string>& words) {
  constexpr size_t kFixedWords = 8;
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument(std::string(kUsage));
  };
  const std::map<std::string, tare_engine> engines{
      {"auto", TARE_ENGINE_AUTO}, {"jit", TARE_ENGINE_JIT}, {"interp", TARE_ENGINE_INTERP}};
  require(words.size() >= kFixedWords && engines.contains(words[2]));
  Request request{words[0], words[1], std::stoi(words[4]), words[5], {words[6]}};
  std::istringstream others(words[7]);
  for (std::string other; std::getline(others, other, ',');) request.values.push_back(other);
  require(request.calls > 0 && request.values.size() > 1);
  request.options.engine(engines.at(words[2])).threads(std::stoi(words[3]));
  for (const std::string& word : std::span(words).subspan(kFixedWords)) {
    const size_t equals = word.find('=');
    require(equals != std::string::npos);
    request.options.data(word.substr(0, equals), word.substr(equals + 1));
  }
  return request;
}

bench::Checksum checksum_of(const tare::Value& value) {
  if (value.kind() != TARE_LIST) return {value.number()};
  bench::Checksum checksum;
  for (const tare::Value& item : value.items()) checksum.push_back(item.number());
  return checksum;
}

void measure(const Request& request) {
  tare::Evaluation evaluation(tare::Model::load(request.file), request.options);
  std::vector<bench::Checksum> results(request.values.size());
  size_t turns_left = bench::kRounds * request.calls + 1;
  const auto turn_knob = [&] {
    const size_t side = --turns_left % results.size();
    evaluation.set(request.knob, request.values[side]);
    results[side] = checksum_of(evaluation.eval(request.formula));
  };
  turn_knob();  // loads the data and compiles
  const double seconds = bench::best_seconds(request.calls, turn_knob);
  if (results[0] == results[1]) {
    throw std::runtime_error("the knob does not change the result, so the time means nothing");
  }
  bench::report(seconds, results[0]);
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
