// The two engines of an evaluation, and the choice between them.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>

#include "runtime/engine/core/engine.h"
#include "runtime/engine/schedule/options.h"

namespace tare {

class Engines {
 public:
  explicit Engines(const EvaluationOptions& options);

  Engine& interpreter() { return *interpreter_; }
  // Throws `Error` if it cannot be loaded.
  JitEngine& jit();

  // Whether to compile a kernel that has taken `seconds` to interpret, or is about to.
  bool prefers_jit(double seconds, size_t instructions);

  // Compiled kernels outlive their plans for a while, since new rows mostly give the same ones.
  std::shared_ptr<const Executable> compile(const kernel::Kernel& kernel);
  bool has_compiled(const kernel::Kernel& kernel) const;

 private:
  const EvaluationOptions& options_;
  std::unique_ptr<Engine> interpreter_;
  std::unique_ptr<JitEngine> jit_;
  std::unordered_map<std::string, std::shared_ptr<const Executable>> compiled_;
  bool jit_is_absent_ = false;
};

}  // namespace tare
