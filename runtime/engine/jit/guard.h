// Keeps a failure inside LLVM from ending the host. LLVM is built without exceptions, so it cannot
// be unwound: the thread that failed is stopped where it stands, and LLVM is never used again.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <atomic>
#include <new>
#include <string>

namespace tare::jit {

inline constexpr const char* kNoMemory = "there is not enough memory";

using Work = llvm::function_ref<void()>;

// False if no thread could be started.
bool run_on_large_stack(Work work);

class Guard {
 public:
  Guard();

  // Gives the reason if `work` fails. It runs on a thread of its own, with a large stack, since
  // LLVM recurses over long chains of values. It must hold no lock that anything else waits for.
  std::string attempt(Work work);

 private:
  std::atomic<bool> abandoned_ = false;
};

// Ends the calling thread's attempt, and refuses all later ones, without running a destructor.
[[noreturn]] void abandon(const char* reason) noexcept;

// `new` throws even inside LLVM. This stops that before it destroys what LLVM left half changed.
template <class Call>
auto without_unwinding(const Call& call) {
  try {
    return call();
  } catch (const std::bad_alloc&) {
    abandon(kNoMemory);
  }
}

}  // namespace tare::jit
