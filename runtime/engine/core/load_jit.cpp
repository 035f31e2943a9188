// Loads the JIT module, and turns its failures into errors.
#include <fmt/format.h>

#include "runtime/engine/core/jit_module.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/module.h"

namespace tare {
namespace {

[[noreturn]] void fail(std::string_view action, std::string_view problem) {
  throw Error(error(fmt::format("the JIT cannot {}: {}", action, problem))
                  .offer(Hint::Kind::UseInterpreter));
}

decltype(&tare_jit_open) jit_entry() {
#ifdef TARE_HAS_JIT
  try {
    return TARE_MODULE_ENTRY(tare_jit_open, "tare_jit", "the JIT");
  } catch (const Error& failure) {
    throw Error(Diagnostic(failure.diagnostics().front()).offer(Hint::Kind::UseInterpreter));
  }
#else
  throw Error(
      error("this copy of Tare was built without the JIT").offer(Hint::Kind::UseInterpreter));
#endif
}

class LoadedJit final : public JitEngine {
 public:
  explicit LoadedJit(std::unique_ptr<JitModule> module) : module_(std::move(module)) {}

  std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel) override {
    std::string problem;
    std::unique_ptr<Executable> executable = module_->prepare(kernel, problem);
    check(problem);
    return executable;
  }

  std::string listing(const kernel::Kernel& kernel, Listing kind) override {
    std::string problem;
    std::string text = module_->listing(kernel, kind, problem);
    check(problem);
    return text;
  }

  std::unique_ptr<NativeFunction> prepare_function(const kernel::Kernel& kernel,
                                                   const FixedCall& call) override {
    std::string problem;
    std::unique_ptr<NativeFunction> function = module_->prepare_function(kernel, call, problem);
    check(problem);
    return function;
  }

  int lanes() const override { return module_->lanes(); }

 private:
  static void check(const std::string& problem) {
    if (!problem.empty()) fail("compile these rules", problem);
  }

  std::unique_ptr<JitModule> module_;
};

}  // namespace

std::unique_ptr<JitEngine> load_jit(int lanes) {
  const auto open = jit_entry();
  std::string problem;

  std::unique_ptr<JitModule> module(open(lanes, problem));
  if (module == nullptr) fail("start", problem);
  return std::make_unique<LoadedJit>(std::move(module));
}

}  // namespace tare
