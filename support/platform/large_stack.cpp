// Switches stacks in place: a thread would cost more than a small evaluation does.
#include "support/platform/large_stack.h"

#include <cfenv>
#include <deque>
#include <exception>
#include <utility>

#include "support/platform/fiber.h"
#include "support/platform/per_thread.h"
#include "support/platform/plain_locale.h"

namespace tare {
namespace {

// Only the pages that are touched take memory.
constexpr size_t kStackBytes = size_t{512} << 20;

// Work that one side of a switch does for the other.
class PendingCall {
 public:
  void give(const std::function<void()>& work) { work_ = &work; }
  bool is_waiting() const { return work_ != nullptr; }

  void run() noexcept {
    try {
      (*std::exchange(work_, nullptr))();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  void pass_on_failure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
};

class LargeStack;
// Plain values, so that they can be read even while the thread is ending.
thread_local LargeStack* running = nullptr;
thread_local size_t stacks_in_use = 0;
thread_local bool thread_is_ending = false;

class LargeStack {
 public:
  void run(const std::function<void()>& work) {
    ++stacks_in_use;
    inward_.give(work);
    for (enter(); outward_.is_waiting(); enter()) outward_.run();
    --stacks_in_use;
    inward_.pass_on_failure();
  }

  void run_outside(const std::function<void()>& work) {
    outward_.give(work);
    fiber_.leave();
    outward_.pass_on_failure();
  }

 private:
  void enter() {
    // The host's locale would change what a file pattern matches, and what counts as a letter.
    const PlainLocale locale;
    running = this;
    fiber_.enter();
    running = nullptr;
  }

  [[noreturn]] static void serve() {
    LargeStack& stack = *running;
    // Each side has its own floating-point mode, so whatever a host has set stays outside.
    std::fesetenv(FE_DFL_ENV);
    while (true) {
      stack.inward_.run();
      stack.fiber_.leave();
    }
  }

  Fiber fiber_{kStackBytes, &LargeStack::serve};
  PendingCall inward_;
  PendingCall outward_;
};

// More than one only where a host's callback uses another evaluation.
struct ThreadStacks : std::deque<LargeStack> {
  ~ThreadStacks() { thread_is_ending = true; }
};

}  // namespace

void on_large_stack(const std::function<void()>& work) {
  if (running != nullptr) return work();
  // A host's static objects are destroyed after the main thread's stacks are.
  if (thread_is_ending) return LargeStack().run(work);
  auto& stacks = per_thread<ThreadStacks>();
  if (stacks.size() == stacks_in_use) stacks.emplace_back();
  stacks[stacks_in_use].run(work);
}

void on_callers_stack(const std::function<void()>& work) {
  if (running == nullptr) return work();
  running->run_outside(work);
}

}  // namespace tare
