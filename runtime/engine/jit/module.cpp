// The JIT module's entry point: compiles kernels, links them in, and frees them again.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <mutex>

#include "compiler/kernel/meaning.h"
#include "runtime/engine/core/jit_module.h"
#include "runtime/engine/jit/emit_kernel.h"
#include "runtime/engine/jit/guard.h"
#include "runtime/engine/jit/target.h"

namespace tare::jit {
namespace {

// One for the process, as LLVM's own state is.
Guard& guard() {
  static Guard only;
  return only;
}

// LLVM's objects are made, used and destroyed only under the guard. Where it refuses, they leak.
struct Session {
  explicit Session(int lanes)
      : target(lanes), jit(check(without_unwinding([&] {
          return llvm::orc::LLJITBuilder()
              .setJITTargetMachineBuilder(target.description())
              .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
              .create();
        }))) {}

  std::string attempt(Work work) {
    const std::lock_guard lock(mutex);
    return guard().attempt(work);
  }

  std::mutex mutex;
  Target target;
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

struct Code {
  std::string bytes;
  bool huge = false;
};

class Compiled final : public Executable, public NativeFunction {
 public:
  explicit Compiled(Session& session) : session_(session) {}
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;

  ~Compiled() override {
    if (!tracker_) return;
    session_.attempt([&] {
      llvm::consumeError(tracker_->remove());
      tracker_.reset();
      session_.jit->getExecutionSession().getSymbolStringPool()->clearDeadEntries();
    });
    tracker_.resetWithoutRelease();
  }

  // Under the guard.
  void link(const Code& object, const std::string& name) {
    llvm::orc::LLJIT& jit = *session_.jit;
    tracker_ = jit.getMainJITDylib().createResourceTracker();
    check(jit.addObjectFile(tracker_, llvm::MemoryBuffer::getMemBufferCopy(object.bytes)));
    huge_ = object.huge;
    function_ = check(without_unwinding([&] { return jit.lookup(name); })).toPtr<KernelFunction>();
  }

  void run(const KernelCall& call) const override {
    if (!huge_ || !run_on_large_stack([&] { function_(&call); })) function_(&call);
  }

  void* address() const override { return reinterpret_cast<void*>(function_); }

 private:
  Session& session_;
  llvm::orc::ResourceTrackerSP tracker_;
  KernelFunction function_ = nullptr;
  bool huge_ = false;
};

// By itself LLVM prints an error in code generation, and exits.
void abandon_on_error(const llvm::DiagnosticInfo* diagnostic, void* /*context*/) {
  if (diagnostic->getSeverity() == llvm::DS_Error) abandon("LLVM could not make machine code");
}

// LLVM calls these where the processor has no such instruction. The host may not have linked them.
void define_fallbacks(llvm::orc::LLJIT& jit) {
  llvm::orc::SymbolMap symbols;
  const auto define = [&](const char* name, auto* function) {
    symbols[jit.mangleAndIntern(name)] = {llvm::orc::ExecutorAddr::fromPtr(function),
                                          llvm::JITSymbolFlags::Exported};
  };
  define("fma", +[](double a, double b, double c) { return std::fma(a, b, c); });
  define("floor", &kernel::meaning::Floor);
  define("ceil", &kernel::meaning::Ceil);
  define("trunc", &kernel::meaning::Trunc);
  define("nearbyint", &kernel::meaning::RoundEven);
  check(jit.getMainJITDylib().define(llvm::orc::absoluteSymbols(std::move(symbols))));
}

class Module final : public JitModule {
 public:
  // Under the guard.
  explicit Module(int lanes) : session_(std::make_unique<Session>(lanes)) {
    without_unwinding([&] { define_fallbacks(*session_->jit); });
  }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  ~Module() override {
    guard().attempt([session = session_.release()] { delete session; });
  }

  std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel,
                                      std::string& problem) noexcept override {
    return linked(kernel, nullptr, problem);
  }

  std::unique_ptr<NativeFunction> prepare_function(const kernel::Kernel& kernel,
                                                   const FixedCall& call,
                                                   std::string& problem) noexcept override {
    return linked(kernel, &call, problem);
  }

  std::string listing(const kernel::Kernel& kernel, Listing kind,
                      std::string& problem) noexcept override {
    std::string text;
    problem = session_->attempt([&] {
      text = compile(kernel, "kernel", kind == Listing::Llvm ? Product::Llvm : Product::Assembly)
                 .bytes;
    });
    return text;
  }

  int lanes() const noexcept override { return session_->target.lanes(); }

 private:
  std::unique_ptr<Compiled> linked(const kernel::Kernel& kernel, const FixedCall* fixed,
                                   std::string& problem) {
    std::unique_ptr<Compiled> compiled;
    problem = session_->attempt([&] {
      const std::string name = "kernel_" + std::to_string(++kernels_);
      compiled = std::make_unique<Compiled>(*session_);
      compiled->link(compile(kernel, name, Product::Object, fixed), name);
    });
    if (!problem.empty()) compiled.reset();
    return compiled;
  }

  Code compile(const kernel::Kernel& kernel, const std::string& name, Product product,
               const FixedCall* fixed = nullptr) {
    Target& target = session_->target;
    llvm::LLVMContext context;
    context.setDiagnosticHandlerCallBack(abandon_on_error);
    const std::unique_ptr<llvm::Module> module =
        without_unwinding([&] { return target.new_module(context); });
    return without_unwinding([&] {
      emit_kernel(kernel, name, target.lanes(), fixed, *module);
      const bool huge = is_huge(*module);
      return Code{target.compile(*module, product), huge};
    });
  }

  std::unique_ptr<Session> session_;
  size_t kernels_ = 0;
};

}  // namespace
}  // namespace tare::jit

tare::JitModule* tare::tare_jit_open(int lanes, std::string& problem) noexcept {
  JitModule* module = nullptr;
  problem = jit::guard().attempt([&] { module = new jit::Module(lanes); });
  return module;
}
