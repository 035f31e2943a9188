// Uses the bare switch of Boost.Context, since its `fiber` class switches unannounced when it is
// made and destroyed. The sanitizers' functions are weak symbols, so they are null unless one is in
// the process.
#include "support/platform/fiber.h"

#include <sys/mman.h>

#include <boost/context/detail/fcontext.hpp>
#include <new>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
#define TARE_IF_PRESENT [[gnu::weak, gnu::visibility("default")]]
TARE_IF_PRESENT void __sanitizer_start_switch_fiber(void** spare, const void* stack, size_t bytes);
TARE_IF_PRESENT void __sanitizer_finish_switch_fiber(void* spare, const void** stack,
                                                     size_t* bytes);
TARE_IF_PRESENT void* __tsan_get_current_fiber();
TARE_IF_PRESENT void* __tsan_create_fiber(unsigned flags);
TARE_IF_PRESENT void __tsan_destroy_fiber(void* fiber);
TARE_IF_PRESENT void __tsan_switch_to_fiber(void* fiber, unsigned flags);
#undef TARE_IF_PRESENT
}
// NOLINTEND(bugprone-reserved-identifier)

namespace tare {

struct Fiber::State {
  struct Side {
    void* context = nullptr;
    // For the sanitizers.
    const void* stack = nullptr;
    size_t bytes = 0;
    void* spare_frames = nullptr;
    void* thread = nullptr;
  };

  void (*start)();
  void* stack = nullptr;
  bool is_running = false;
  Side outside;
  Side inside;

  void switch_sides(Side& from, Side& to) {
    if (__sanitizer_start_switch_fiber != nullptr)
      __sanitizer_start_switch_fiber(&from.spare_frames, to.stack, to.bytes);
    if (__tsan_switch_to_fiber != nullptr) {
      from.thread = __tsan_get_current_fiber();
      __tsan_switch_to_fiber(to.thread, 0);
    }
    to.context = boost::context::detail::jump_fcontext(to.context, this).fctx;
  }

  void arrive() {
    if (__sanitizer_finish_switch_fiber != nullptr)
      __sanitizer_finish_switch_fiber(inside.spare_frames, &outside.stack, &outside.bytes);
  }
};

Fiber::Fiber(size_t stack_bytes, void (*start)()) : state_(std::make_unique<State>(State{start})) {
  constexpr size_t kGuardBytes = size_t{64} << 10;
  void* const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) throw std::bad_alloc();
  mprotect(stack, kGuardBytes, PROT_NONE);
  madvise(stack, stack_bytes, MADV_NOHUGEPAGE);
  state_->inside.stack = state_->stack = stack;
  state_->inside.bytes = stack_bytes;
  if (__tsan_create_fiber != nullptr) state_->inside.thread = __tsan_create_fiber(0);
  const auto begin = [](boost::context::detail::transfer_t from) {
    State& state = *static_cast<State*>(from.data);
    state.outside.context = from.fctx;
    state.arrive();
    state.start();
  };
  state_->inside.context = boost::context::detail::make_fcontext(
      static_cast<char*>(stack) + stack_bytes, stack_bytes, begin);
}

Fiber::~Fiber() {
  if (state_->inside.thread != nullptr) __tsan_destroy_fiber(state_->inside.thread);
  if (!state_->is_running) munmap(state_->stack, state_->inside.bytes);
}

void Fiber::enter() {
  state_->is_running = true;
  state_->switch_sides(state_->outside, state_->inside);
  state_->is_running = false;
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(state_->outside.spare_frames, nullptr, nullptr);
}

void Fiber::leave() {
  state_->switch_sides(state_->inside, state_->outside);
  state_->arrive();
}

}  // namespace tare
