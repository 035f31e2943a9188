// Runs work on a thread that can be left behind, and takes over LLVM's handlers of fatal errors.
#include "runtime/engine/jit/guard.h"

#include <llvm/Support/ErrorHandling.h>

#include <array>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <string_view>

#include "support/platform/threads.h"

namespace tare::jit {
namespace {

// Only the pages that are touched cost anything.
constexpr size_t kLargeStackBytes = size_t{256} << 20U;
constexpr size_t kLongestReason = 500;

// `work` must outlive its call.
std::optional<SizedThread> start_on_large_stack(Work& work) {
  const auto run = [](void* argument) -> void* {
    (*static_cast<Work*>(argument))();
    return nullptr;
  };
  return SizedThread::start(kLargeStackBytes, run, &work);
}

enum class Ending : uint8_t { Returned, Abandoned };

// How a thread tells its caller that the attempt is over. Telling needs no memory.
class Outcome {
 public:
  void tell(Ending ending, std::string_view reason) {
    const std::lock_guard lock(mutex_);
    ending_ = ending;
    reason.copy(reason_.data(), kLongestReason);
    told_.notify_one();
  }

  Ending wait() {
    std::unique_lock lock(mutex_);
    while (!ending_) told_.wait(lock);
    return *ending_;
  }

  const char* reason() const { return reason_.data(); }

 private:
  std::mutex mutex_;
  std::condition_variable told_;
  std::optional<Ending> ending_;
  std::array<char, kLongestReason + 1> reason_{};
};

thread_local Outcome* own_outcome = nullptr;

}  // namespace

bool run_on_large_stack(Work work) {
  const std::optional<SizedThread> thread = start_on_large_stack(work);
  if (thread) thread->join();
  return thread.has_value();
}

Guard::Guard() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { abandon(kNoMemory); });
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) { abandon(reason); });
  });
}

std::string Guard::attempt(Work work) {
  if (abandoned_) return "it has been off since an earlier failure";
  Outcome outcome;
  const auto run = [&] {
    own_outcome = &outcome;
    try {
      without_unwinding(work);
      outcome.tell(Ending::Returned, "");
    } catch (const std::exception& failure) {
      outcome.tell(Ending::Returned, failure.what());
    }
  };
  Work whole = run;
  const std::optional<SizedThread> thread = start_on_large_stack(whole);
  if (!thread) return "there is no room for another thread";
  if (outcome.wait() == Ending::Abandoned) {
    abandoned_ = true;
    thread->detach();
  } else {
    thread->join();
  }
  return outcome.reason();
}

void abandon(const char* reason) noexcept {
  if (own_outcome == nullptr) {
    std::fprintf(stderr, "error: Tare's JIT stopped unexpectedly: %s\n", reason);
    std::abort();
  }
  own_outcome->tell(Ending::Abandoned, *reason != '\0' ? reason : "LLVM gave no reason");
  wait_for_ever();
}

}  // namespace tare::jit
