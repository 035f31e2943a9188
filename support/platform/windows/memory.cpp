// Asks Windows how much memory the process has used.
#include "support/platform/memory.h"

#include <windows.h>
// It needs the one above.
#include <psapi.h>

namespace tare {

std::optional<double> peak_memory_bytes() {
  PROCESS_MEMORY_COUNTERS counters{};
  if (K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) == 0) return {};
  return static_cast<double>(counters.PeakWorkingSetSize);
}

}  // namespace tare
