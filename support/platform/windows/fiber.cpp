// Uses Windows' own fibers, which its exceptions need in order to unwind.
#include "support/platform/fiber.h"

#include <windows.h>

#include <new>

namespace tare {

struct Fiber::State {
  void (*start)();
  void* inside = nullptr;
  void* outside = nullptr;
};

Fiber::Fiber(size_t stack_bytes, void (*start)()) : state_(std::make_unique<State>(State{start})) {
  const auto begin = [](void* state) { static_cast<State*>(state)->start(); };
  state_->inside = CreateFiberEx(0, stack_bytes, FIBER_FLAG_FLOAT_SWITCH, begin, state_.get());
  if (state_->inside == nullptr) throw std::bad_alloc();
}

Fiber::~Fiber() {
  if (state_->outside == nullptr) DeleteFiber(state_->inside);
}

void Fiber::enter() {
  // A host's thread is left as it was found.
  const bool was_fiber = IsThreadAFiber() != 0;
  // GCC 12 takes `GetCurrentFiber`'s read of the thread's block for one through a null pointer.
#pragma GCC diagnostic ignored "-Warray-bounds"
  state_->outside =
      was_fiber ? GetCurrentFiber() : ConvertThreadToFiberEx(nullptr, FIBER_FLAG_FLOAT_SWITCH);
  if (state_->outside == nullptr) throw std::bad_alloc();
  SwitchToFiber(state_->inside);
  state_->outside = nullptr;
  if (!was_fiber) ConvertFiberToThread();
}

void Fiber::leave() { SwitchToFiber(state_->outside); }

}  // namespace tare
