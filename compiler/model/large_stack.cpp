// Switches stacks in place: a thread would cost more than a small evaluation does.
#include "compiler/model/large_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cfenv>
#include <exception>
#include <new>
#include <utility>

namespace tare {
namespace {

// Only the pages that are touched take memory.
constexpr size_t kStackBytes = size_t{512} << 20;
constexpr size_t kGuardBytes = size_t{64} << 10;

// One for each thread that needs it, kept until that thread ends.
class LargeStack {
 public:
  LargeStack() = default;
  LargeStack(const LargeStack&) = delete;
  LargeStack& operator=(const LargeStack&) = delete;
  ~LargeStack() {
    if (memory_ != nullptr) munmap(memory_, kStackBytes);
  }

  static LargeStack& of_this_thread() {
    thread_local LargeStack stack;
    return stack;
  }

  void run(const std::function<void()>& work) {
    if (work_ != nullptr) return work();
    if (memory_ == nullptr) reserve();
    work_ = &work;
    swapcontext(&caller_, &own_);
    work_ = nullptr;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void reserve() {
    void* memory = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    memory_ = memory;
    mprotect(memory_, kGuardBytes, PROT_NONE);
    madvise(memory_, kStackBytes, MADV_NOHUGEPAGE);
    getcontext(&own_);
    own_.uc_stack = {.ss_sp = memory_, .ss_size = kStackBytes};
    makecontext(&own_, &LargeStack::serve, 0);
  }

  [[noreturn]] static void serve() {
    LargeStack& stack = of_this_thread();
    // Each context has its own floating-point mode, so whatever a host has set stays outside.
    std::fesetenv(FE_DFL_ENV);
    while (true) {
      try {
        (*stack.work_)();
      } catch (...) {
        stack.failure_ = std::current_exception();
      }
      swapcontext(&stack.own_, &stack.caller_);
    }
  }

  void* memory_ = nullptr;
  ucontext_t own_{};
  ucontext_t caller_{};
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

void on_large_stack(const std::function<void()>& work) { LargeStack::of_this_thread().run(work); }

}  // namespace tare
