// The ways in which the tests run a program.
#pragma once

#include <exception>
#include <vector>

#include "runtime/session/evaluation.h"

namespace tare::test {

inline EvaluationOptions interpreted(bool rewrites = true) {
  EvaluationOptions options;
  options.engine = EngineChoice::Interpreter;
  options.threads = 1;
  options.rewrites = rewrites;
  return options;
}

inline std::vector<EvaluationOptions> jit_at_each_width() {
  std::vector<EvaluationOptions> all;
  for (const int lanes : {2, 4, 8}) {
    EvaluationOptions options;
    options.engine = EngineChoice::Jit;
    options.threads = 2;
    options.jit_lanes = lanes;
    try {
      const Evaluation probe(compile_model("probe.tare", "let a = 1"), options);
      all.push_back(options);
    } catch (const std::exception&) {
      if (all.empty()) throw;  // only the wider vectors may be absent
    }
  }
  return all;
}

}  // namespace tare::test
