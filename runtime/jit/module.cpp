// The JIT module's entry point: compiles kernels, links them in, and frees them again.
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/MemoryBuffer.h>
#include <pthread.h>

#include <functional>
#include <mutex>

#include "runtime/base/jit_module.h"
#include "runtime/jit/emit_kernel.h"
#include "runtime/jit/target.h"

namespace tare::jit {
namespace {

// LLVM recurses over long chains of values. Only the pages that it touches cost anything.
constexpr size_t kCompileStackBytes = size_t{256} << 20U;

// Runs `work` on a large stack, and gives the reason if it fails.
std::string attempt(const std::function<void()>& work) {
  struct Job {
    const std::function<void()>& work;
    std::string problem;
  } job{work, {}};
  const auto run = [](void* argument) -> void* {
    Job& own_job = *static_cast<Job*>(argument);
    try {
      own_job.work();
    } catch (const std::exception& failure) {
      own_job.problem = failure.what();
    }
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kCompileStackBytes);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, run, &job) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) return "there is no room for another thread";
  pthread_join(thread, nullptr);
  return job.problem;
}

class Compiled final : public Executable {
 public:
  explicit Compiled(llvm::orc::LLJIT& jit)
      : jit_(jit), tracker_(jit.getMainJITDylib().createResourceTracker()) {}
  Compiled(const Compiled&) = delete;
  Compiled& operator=(const Compiled&) = delete;

  ~Compiled() override {
    llvm::consumeError(tracker_->remove());
    jit_.getExecutionSession().getSymbolStringPool()->clearDeadEntries();
  }

  void link(const std::string& object, const std::string& name) {
    check(jit_.addObjectFile(tracker_, llvm::MemoryBuffer::getMemBufferCopy(object)));
    function_ = check(jit_.lookup(name)).toPtr<KernelFunction>();
  }

  void run(const KernelCall& call) const override { function_(&call); }

 private:
  llvm::orc::LLJIT& jit_;
  llvm::orc::ResourceTrackerSP tracker_;
  KernelFunction function_ = nullptr;
};

class Module final : public JitModule {
 public:
  explicit Module(int lanes)
      : target_(lanes),
        jit_(check(llvm::orc::LLJITBuilder()
                       .setJITTargetMachineBuilder(target_.description())
                       .setPlatformSetUp(llvm::orc::setUpInactivePlatform)
                       .create())) {}

  std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel,
                                      std::string& problem) noexcept override {
    std::unique_ptr<Executable> result;
    problem = attempt([&] {
      const std::lock_guard lock(mutex_);
      const std::string name = "kernel_" + std::to_string(++kernels_);
      auto compiled = std::make_unique<Compiled>(*jit_);
      compiled->link(compile(kernel, name, Product::Object), name);
      result = std::move(compiled);
    });
    return result;
  }

  std::string listing(const kernel::Kernel& kernel, Listing kind,
                      std::string& problem) noexcept override {
    std::string text;
    problem = attempt([&] {
      const std::lock_guard lock(mutex_);
      text = compile(kernel, "kernel", kind == Listing::Llvm ? Product::Llvm : Product::Assembly);
    });
    return text;
  }

  int lanes() const noexcept override { return target_.lanes(); }

 private:
  std::string compile(const kernel::Kernel& kernel, const std::string& name, Product product) {
    llvm::LLVMContext context;
    const std::unique_ptr<llvm::Module> module = target_.new_module(context);
    emit_kernel(kernel, name, target_.lanes(), *module);
    return target_.compile(*module, product);
  }

  std::mutex mutex_;
  Target target_;
  std::unique_ptr<llvm::orc::LLJIT> jit_;
  size_t kernels_ = 0;
};

}  // namespace
}  // namespace tare::jit

tare::JitModule* tare::tare_jit_open(int lanes, std::string& problem) noexcept {
  JitModule* module = nullptr;
  problem = jit::attempt([&] { module = new jit::Module(lanes); });
  return module;
}
