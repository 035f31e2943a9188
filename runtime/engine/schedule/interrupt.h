// Lets another thread stop a kernel half way, where progress is only reported between tasks.
#pragma once

#include <atomic>
#include <mutex>

namespace tare {

class Interrupt {
 public:
  // Both are safe from any thread.
  void raise();
  void clear();
  // For work outside any stage: whether the interrupt that this thread heeds is raised.
  static bool is_raised_here();

  // While it lives, the stages that this thread starts heed `interrupt`.
  class Scope {
   public:
    explicit Scope(Interrupt& interrupt);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Interrupt* outer_;
  };

  // While it lives, `stop` is set if this thread's interrupt is raised, or already was.
  class Watch {
   public:
    explicit Watch(std::atomic<bool>& stop);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Interrupt* interrupt_;
    std::atomic<bool>* outer_ = nullptr;
  };

 private:
  std::mutex mutex_;
  bool raised_ = false;
  std::atomic<bool>* stop_ = nullptr;
};

}  // namespace tare
