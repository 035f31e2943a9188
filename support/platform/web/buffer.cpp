// Gets zeroed memory from the heap, which is all that there is.
#include "support/platform/buffer.h"

#include <cstring>
#include <new>

namespace tare {
namespace {

constexpr std::align_val_t kVectorAlignment{16};

}  // namespace

void* allocate_zeroed(size_t bytes) {
  return std::memset(::operator new(bytes, kVectorAlignment), 0, bytes);
}

void release_zeroed(void* memory, size_t /*bytes*/) noexcept {
  ::operator delete(memory, kVectorAlignment);
}

}  // namespace tare
