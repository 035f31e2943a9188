// Uses the bare switch of Boost.Context, since its `fiber` class switches unannounced when it is
// made and destroyed. The sanitizers' functions are weak symbols, so they are null unless one is in
// the process.
#include "support/platform/fiber.h"

#include <boost/context/detail/fcontext.hpp>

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

Fiber::Fiber(void* stack, size_t bytes, void (*start)()) : start_(start) {
  inside_.stack = stack;
  inside_.bytes = bytes;
  if (__tsan_create_fiber != nullptr) inside_.thread = __tsan_create_fiber(0);
  const auto begin = [](boost::context::detail::transfer_t from) {
    Fiber& fiber = *static_cast<Fiber*>(from.data);
    fiber.outside_.context = from.fctx;
    fiber.arrive();
    fiber.start_();
  };
  inside_.context =
      boost::context::detail::make_fcontext(static_cast<char*>(stack) + bytes, bytes, begin);
}

Fiber::~Fiber() {
  if (inside_.thread != nullptr) __tsan_destroy_fiber(inside_.thread);
}

void Fiber::switch_sides(Side& from, Side& to) {
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&from.spare_frames, to.stack, to.bytes);
  if (__tsan_switch_to_fiber != nullptr) {
    from.thread = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.thread, 0);
  }
  to.context = boost::context::detail::jump_fcontext(to.context, this).fctx;
}

void Fiber::enter() {
  switch_sides(outside_, inside_);
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(outside_.spare_frames, nullptr, nullptr);
}

void Fiber::arrive() {
  if (__sanitizer_finish_switch_fiber != nullptr)
    __sanitizer_finish_switch_fiber(inside_.spare_frames, &outside_.stack, &outside_.bytes);
}

void Fiber::leave() {
  switch_sides(inside_, outside_);
  arrive();
}

}  // namespace tare
