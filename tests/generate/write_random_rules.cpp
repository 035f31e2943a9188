// Writes the oracle's random programs in every language, each with its tests, and a line about
// each. Usage: write_random_rules FOLDER FIRST_SEED COUNT
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "runtime/analysis/generate/generate.h"
#include "runtime/session/evaluation.h"
#include "tests/programs/random_program.h"

namespace {

using tare::generate::Generator;

struct Endings {
  const char* language;
  const char* code;
  const char* tests;
};

constexpr std::array<Endings, 5> kEndings = {{{"csharp", "cs", "cs"},
                                              {"gdscript", "gd", "gd"},
                                              {"lua", "lua", "lua"},
                                              {"typescript", "ts", "ts"},
                                              {"cpp", "h", "cpp"}}};

// A value that is written as data cannot be a fault, so Tare refuses what needs one.
std::unique_ptr<Generator> unless_refused(tare::Evaluation& evaluation,
                                          const std::vector<std::string>& names) {
  try {
    auto generator = std::make_unique<Generator>(evaluation, names);
    generator->write({.language = "lua"});
    return generator;
  } catch (const tare::Error&) {
    return nullptr;
  }
}

// Whether Tare's own evaluation of everything that it names stops at a fault.
bool has_fault(tare::Evaluation& evaluation, const std::vector<std::string>& formulas) {
  try {
    for (const char* table : {"pairs", "levels"})
      evaluation.evaluate(fmt::format("count({})", table));
    for (const std::string& formula : formulas) evaluation.evaluate(formula);
    return false;
  } catch (const tare::Error&) {
    return true;
  }
}

void write_program(const std::string& folder, uint64_t seed) {
  const tare::test::RandomProgram program = tare::test::random_program(seed);
  const auto save = [&](const std::string& name, const std::string& text) {
    std::ofstream(folder + '/' + name, std::ios::binary) << text;
  };
  const std::string name = fmt::format("rules{}", seed);
  save(name + ".tare", program.text);
  tare::EvaluationOptions options;
  options.engine = tare::EngineChoice::Interpreter;
  options.threads = 1;
  tare::Evaluation evaluation(tare::compile_model(name + ".tare", program.text), options);
  std::vector<std::string> names = program.formulas;
  names.emplace_back("units.x");
  std::unique_ptr<Generator> generator = unless_refused(evaluation, names);
  size_t refused = 0;
  if (!generator) {
    if (!has_fault(evaluation, program.formulas))
      Generator(evaluation, names).write({.language = "lua"});
    refused = std::erase_if(
        names, [&](const std::string& one) { return !unless_refused(evaluation, {one}); });
    generator = std::make_unique<Generator>(evaluation, names);
  }
  size_t cases = 0;
  for (const Endings& endings : kEndings) {
    const std::string file = fmt::format("{}.{}", name, endings.code);
    const tare::generate::Generated generated = generator->write({endings.language, name, file});
    save(file, generated.code);
    save(fmt::format("{}_tests.{}", name, endings.tests), generated.tests);
    cases = generated.cases;
  }
  fmt::print("{} {} {} {}\n", name, program.formulas.size(), refused, cases);
}

}  // namespace

int main(int count, char** words) {
  if (count != 4) return 2;
  const uint64_t first = std::stoull(words[2]);
  int status = 0;
  for (uint64_t seed = first; seed < first + std::stoull(words[3]); ++seed) {
    try {
      write_program(words[1], seed);
    } catch (const std::exception& failure) {
      fmt::print(stderr, "seed {}: {}\n", seed, failure.what());
      status = 1;
    }
  }
  return status;
}
