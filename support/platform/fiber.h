// A second stack on one thread, with every switch announced to the sanitizers.
#pragma once

#include <ucontext.h>

#include <cstddef>

namespace tare {

class Fiber {
 public:
  // `start` calls `arrive` first, and never returns.
  Fiber(void* stack, size_t bytes, void (*start)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // Returns when the fiber next leaves.
  void enter();
  void arrive();
  // Returns when it is next entered.
  void leave();

 private:
  struct Side {
    ucontext_t context{};
    // For the sanitizers.
    const void* stack = nullptr;
    size_t bytes = 0;
    void* spare_frames = nullptr;
    void* thread = nullptr;
  };

  static void switch_sides(Side& from, Side& to);

  Side outside_;
  Side inside_;
};

}  // namespace tare
