// Counts how far the heap has grown since it was first asked. The linker sends `sbrk` here.
#include "support/platform/memory.h"

#include <cstdint>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __real_sbrk(intptr_t bytes);

namespace tare {
namespace {

const std::function<void()>* look_on_growth = nullptr;

}  // namespace

extern "C" void* __wrap_sbrk(intptr_t bytes) {
  void* const start = __real_sbrk(bytes);
  if (look_on_growth != nullptr) (*look_on_growth)();
  return start;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

std::optional<double> peak_memory_bytes() {
  const auto end = reinterpret_cast<uintptr_t>(__real_sbrk(0));
  static const uintptr_t kStart = end;
  return end - kStart;
}

struct MemoryWatch::State {
  std::function<void()> look;
};

MemoryWatch::MemoryWatch(std::function<void()> look)
    : state_(std::make_unique<State>(std::move(look))) {
  look_on_growth = &state_->look;
}

MemoryWatch::~MemoryWatch() { look_on_growth = nullptr; }

}  // namespace tare
