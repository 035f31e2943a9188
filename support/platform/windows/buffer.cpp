// Gets zeroed memory: small blocks from the heap, large ones straight from the system.
#include "support/platform/buffer.h"

#include <windows.h>

#include <cstring>
#include <new>

namespace tare {
namespace {

constexpr size_t kLargeBytes = size_t{1} << 20;
constexpr std::align_val_t kVectorAlignment{64};

}  // namespace

void* allocate_zeroed(size_t bytes) {
  if (bytes < kLargeBytes) return std::memset(::operator new(bytes, kVectorAlignment), 0, bytes);
  void* const memory = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void release_zeroed(void* memory, size_t bytes) noexcept {
  if (bytes < kLargeBytes) {
    ::operator delete(memory, kVectorAlignment);
  } else {
    VirtualFree(memory, 0, MEM_RELEASE);
  }
}

}  // namespace tare
