// A second stack on one thread, with every switch announced to the sanitizers.
#pragma once

#include <cstddef>

namespace tare {

class Fiber {
 public:
  // `start` never returns. A fiber is dropped where it stands, with no unwinding.
  Fiber(void* stack, size_t bytes, void (*start)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // Returns when the fiber next leaves.
  void enter();
  // Returns when it is next entered.
  void leave();

 private:
  struct Side {
    void* context = nullptr;
    // For the sanitizers.
    const void* stack = nullptr;
    size_t bytes = 0;
    void* spare_frames = nullptr;
    void* thread = nullptr;
  };

  void switch_sides(Side& from, Side& to);
  void arrive();

  void (*start_)();
  Side outside_;
  Side inside_;
};

}  // namespace tare
