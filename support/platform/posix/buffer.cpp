// Gets zeroed memory: small blocks from the heap, large ones straight from the system.
#include "support/platform/buffer.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

namespace tare {
namespace {

constexpr size_t kLargeBytes = size_t{1} << 20;
constexpr size_t kHugePageBytes = size_t{2} << 20;
constexpr std::align_val_t kVectorAlignment{64};

size_t whole_huge_pages(size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

}  // namespace

void* allocate_zeroed(size_t bytes) {
  if (bytes < kLargeBytes) return std::memset(::operator new(bytes, kVectorAlignment), 0, bytes);
  const size_t mapped = whole_huge_pages(bytes);
  void* memory = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Page faults would otherwise cost more than filling the column does.
  madvise(memory, mapped, MADV_HUGEPAGE);
  return memory;
}

void release_zeroed(void* memory, size_t bytes) noexcept {
  if (bytes < kLargeBytes) {
    ::operator delete(memory, kVectorAlignment);
  } else {
    munmap(memory, whole_huge_pages(bytes));
  }
}

}  // namespace tare
