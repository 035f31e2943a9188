// Reads the peak from /proc.
#include "support/platform/memory.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

namespace tare {
namespace {

constexpr double kKilobyte = 1024;

}  // namespace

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
