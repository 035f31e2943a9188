// Threads on the Windows API.
#include "support/platform/threads.h"

#include <windows.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace tare {

int usable_cores() {
  DWORD_PTR own = 0;
  DWORD_PTR all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
  return std::max(std::popcount(own), 1);
}

void lower_thread_priority() {
  SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

std::optional<SizedThread> SizedThread::start(size_t stack_bytes, void* (*work)(void*),
                                              void* argument) {
  using Call = std::pair<void* (*)(void*), void*>;
  const auto begin = [](void* given) -> DWORD {
    const std::unique_ptr<Call> own(static_cast<Call*>(given));
    own->first(own->second);
    return 0;
  };
  auto call = std::make_unique<Call>(work, argument);
  HANDLE thread = CreateThread(nullptr, stack_bytes, begin, call.get(),
                               STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return {};
  static_cast<void>(call.release());
  return SizedThread(reinterpret_cast<uintptr_t>(thread));
}

void SizedThread::join() const {
  WaitForSingleObject(reinterpret_cast<HANDLE>(handle_), INFINITE);
  detach();
}

void SizedThread::detach() const { CloseHandle(reinterpret_cast<HANDLE>(handle_)); }

void wait_for_ever() {
  while (true) Sleep(INFINITE);
}

}  // namespace tare
