// What `<thread>` cannot do. It needs no other part of Tare, so that a module can link it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace tare {

// Those that this process may use.
int usable_cores();

// Has the calling thread, and those that it starts, give way to other programs.
void lower_thread_priority();

// A thread with a stack of a chosen size. It must be joined or detached.
class SizedThread {
 public:
  // Nothing if the system has no room for it.
  static std::optional<SizedThread> start(size_t stack_bytes, void* (*work)(void*), void* argument);
  void join() const;
  void detach() const;

 private:
  explicit SizedThread(uintptr_t handle) : handle_(handle) {}

  uintptr_t handle_;
};

// Safe while the process is being stopped.
[[noreturn]] void wait_for_ever();

}  // namespace tare
