// The two engines of an evaluation, and the choice between them.
#pragma once

#include <memory>

#include "runtime/base/engine.h"
#include "runtime/eval/options.h"

namespace tare {

class Engines {
 public:
  explicit Engines(const EvaluationOptions& options);

  Engine& interpreter() { return *interpreter_; }
  // Throws `Error` if it cannot be loaded.
  JitEngine& jit();

  // Whether to compile a kernel that has taken `seconds` to interpret, or is about to.
  bool prefers_jit(double seconds, size_t instructions);

 private:
  const EvaluationOptions& options_;
  std::unique_ptr<Engine> interpreter_;
  std::unique_ptr<JitEngine> jit_;
  bool jit_is_absent_ = false;
};

}  // namespace tare
