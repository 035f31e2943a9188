// Loads the JIT only once interpreting would cost more than compiling does.
#include "runtime/engine/schedule/engines.h"

#include "runtime/engine/interpreter/interpreter.h"
#include "support/diagnostics/diagnostic.h"

namespace tare {
namespace {

// Compiling takes twice as long on a slow processor as on a fast one. These lie between the two.
constexpr double kSecondsToLoad = 0.009;
constexpr double kSecondsPerKernel = 0.009;
constexpr double kSecondsPerInstruction = 0.000'075;
// Compiled code saves about this much of the interpreter's time.
constexpr double kSavedShare = 0.65;
constexpr size_t kKernelsBetweenSweeps = 256;

}  // namespace

Engines::Engines(const EvaluationOptions& options)
    : options_(options), interpreter_(make_interpreter()) {
  if (options.engine == EngineChoice::Jit) jit();
}

JitEngine& Engines::jit() {
  if (!jit_) jit_ = load_jit(options_.jit_lanes);
  return *jit_;
}

std::shared_ptr<const Executable> Engines::compile(const kernel::Kernel& kernel) {
  std::string text = kernel::to_text(kernel);
  if (const auto known = compiled_.find(text); known != compiled_.end()) return known->second;
  if (compiled_.size() % kKernelsBetweenSweeps == kKernelsBetweenSweeps - 1)
    std::erase_if(compiled_, [](const auto& entry) { return entry.second.use_count() == 1; });
  try {
    return compiled_.emplace(std::move(text), jit().prepare(kernel)).first->second;
  } catch (const Error&) {
    if (options_.engine != EngineChoice::Auto) throw;
    jit_is_absent_ = true;
    return interpreter_->prepare(kernel);
  }
}

bool Engines::has_compiled(const kernel::Kernel& kernel) const {
  return !compiled_.empty() && compiled_.contains(kernel::to_text(kernel));
}

bool Engines::prefers_jit(double seconds, size_t instructions) {
  if (options_.engine != EngineChoice::Auto) return options_.engine == EngineChoice::Jit;
  const double cost = (jit_ ? 0 : kSecondsToLoad) + kSecondsPerKernel +
                      (kSecondsPerInstruction * static_cast<double>(instructions));
  if (jit_is_absent_ || seconds * kSavedShare < cost) return false;
  try {
    jit();
  } catch (const Error&) {
    jit_is_absent_ = true;
  }
  return !jit_is_absent_;
}

}  // namespace tare
