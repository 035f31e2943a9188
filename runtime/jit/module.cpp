// The JIT module's entry point: compiles kernels, links them in, and frees them again.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/MemoryBuffer.h>
#include <pthread.h>

#include <functional>
#include <mutex>
#include <new>

#include "compiler/kernel/meaning.h"
#include "runtime/base/jit_module.h"
#include "runtime/jit/emit_kernel.h"
#include "runtime/jit/target.h"

namespace tare::jit {
namespace {

// Only the pages that are touched cost anything.
constexpr size_t kLargeStackBytes = size_t{256} << 20U;

// False if no thread could be started.
bool run_on_large_stack(std::function<void()> work) {
  const auto run = [](void* argument) -> void* {
    (*static_cast<std::function<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kLargeStackBytes);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, run, &work) == 0;
  pthread_attr_destroy(&attributes);
  if (started) pthread_join(thread, nullptr);
  return started;
}

// Gives the reason if `work` fails. LLVM recurses over long chains of values, and the host's own
// stack may be small.
std::string attempt(const std::function<void()>& work) {
  std::string problem;
  const bool ran = run_on_large_stack([&] {
    try {
      work();
    } catch (const std::bad_alloc&) {
      problem = "there is not enough memory";
    } catch (const std::exception& failure) {
      problem = failure.what();
    }
  });
  return ran ? problem : "there is no room for another thread";
}

struct Code {
  std::string bytes;
  bool huge = false;
};

class Compiled final : public Executable, public NativeFunction {
 public:
  explicit Compiled(llvm::orc::LLJIT& jit)
      : jit_(jit), tracker_(jit.getMainJITDylib().createResourceTracker()) {}
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;

  ~Compiled() override {
    llvm::consumeError(tracker_->remove());
    jit_.getExecutionSession().getSymbolStringPool()->clearDeadEntries();
  }

  void link(const Code& object, const std::string& name) {
    check(jit_.addObjectFile(tracker_, llvm::MemoryBuffer::getMemBufferCopy(object.bytes)));
    huge_ = object.huge;
    function_ = check(jit_.lookup(name)).toPtr<KernelFunction>();
  }

  void run(const KernelCall& call) const override {
    if (!huge_ || !run_on_large_stack([&] { function_(&call); })) function_(&call);
  }

  void* address() const override { return reinterpret_cast<void*>(function_); }

 private:
  llvm::orc::LLJIT& jit_;
  llvm::orc::ResourceTrackerSP tracker_;
  KernelFunction function_ = nullptr;
  bool huge_ = false;
};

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
  explicit Module(int lanes)
      : target_(lanes),
        jit_(check(llvm::orc::LLJITBuilder()
                       .setJITTargetMachineBuilder(target_.description())
                       .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                       .create())) {
    define_fallbacks(*jit_);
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
    problem = attempt([&] {
      const std::lock_guard lock(mutex_);
      text = compile(kernel, "kernel", kind == Listing::Llvm ? Product::Llvm : Product::Assembly)
                 .bytes;
    });
    return text;
  }

  int lanes() const noexcept override { return target_.lanes(); }

 private:
  std::unique_ptr<Compiled> linked(const kernel::Kernel& kernel, const FixedCall* fixed,
                                   std::string& problem) {
    std::unique_ptr<Compiled> result;
    problem = attempt([&] {
      const std::lock_guard lock(mutex_);
      const std::string name = "kernel_" + std::to_string(++kernels_);
      auto compiled = std::make_unique<Compiled>(*jit_);
      compiled->link(compile(kernel, name, Product::Object, fixed), name);
      result = std::move(compiled);
    });
    return result;
  }

  Code compile(const kernel::Kernel& kernel, const std::string& name, Product product,
               const FixedCall* fixed = nullptr) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = target_.new_module(context);
    emit_kernel(kernel, name, target_.lanes(), fixed, *module);
    const bool huge = is_huge(*module);
    return {target_.compile(*module, product), huge};
  }

  std::mutex mutex_;
  Target target_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  size_t kernels_ = 0;
};

}  // namespace
}  // namespace tare::jit

tare::JitModule* tare::tare_jit_open(int lanes, std::string& problem) noexcept {
  // By itself LLVM aborts when `malloc` fails.
  static std::once_flag handled;
  std::call_once(handled, [] {
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  });
  JitModule* module = nullptr;
  problem = jit::attempt([&] { module = new jit::Module(lanes); });
  return module;
}
