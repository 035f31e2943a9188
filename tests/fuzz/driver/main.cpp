// Gives libFuzzer the target that TARE_FUZZ_TARGET names.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const kName = std::getenv("TARE_FUZZ_TARGET");
  static const tare::fuzz::Target kTarget = tare::fuzz::target_called(kName ? kName : "rules");
  kTarget({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
