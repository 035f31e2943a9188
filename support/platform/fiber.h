// A second stack on one thread.
#pragma once

#include <cstddef>
#include <memory>

namespace tare {

class Fiber {
 public:
  // Only the pages that are touched take memory, and an overflow faults. `start` never returns.
  // Throws `std::bad_alloc`.
  Fiber(size_t stack_bytes, void (*start)());
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  // It is dropped where it stands, with no unwinding. If it is running, as when a callback calls
  // `exit`, its stack stays.
  ~Fiber();

  // Returns when the fiber next leaves.
  void enter();
  // Returns when it is next entered.
  void leave();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tare
