// Maps stacks, and reads the peak from /proc.
#include "support/platform/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <new>

namespace tare {
namespace {

constexpr size_t kGuardBytes = size_t{64} << 10;
constexpr double kKilobyte = 1024;

}  // namespace

void* reserve_stack(size_t bytes) {
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  mprotect(memory, kGuardBytes, PROT_NONE);
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  return memory;
}

void release_stack(void* stack, size_t bytes) noexcept { munmap(stack, bytes); }

std::optional<double> peak_memory_bytes() {
  constexpr const char* kField = "VmHWM:";
  std::array<char, 16384> text{};
  const int status = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (status < 0) return {};
  const bool was_read = read(status, text.data(), text.size() - 1) > 0;
  close(status);
  const char* const field = was_read ? std::strstr(text.data(), kField) : nullptr;
  if (field == nullptr) return {};
  return std::strtod(field + std::strlen(kField), nullptr) * kKilobyte;
}

}  // namespace tare
