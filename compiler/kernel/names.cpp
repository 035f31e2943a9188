// The names of operations, folds and routines, taken from their lists.
#include "compiler/kernel/ops.h"
#include "compiler/kernel/routine.h"

namespace tare::kernel {

std::string_view name_of(Op op) {
#define TARE_ENTRY_NAME(name, ...) #name,
#define TARE_NAME(name) #name,
  static constexpr std::string_view kNames[] = {TARE_PURE_OPS(TARE_ENTRY_NAME)
                                                    TARE_OTHER_OPS(TARE_NAME)};
  return kNames[static_cast<int>(op)];
}

std::string_view name_of(Routine routine) {
  static constexpr std::string_view kNames[] = {TARE_ROUTINES(TARE_ENTRY_NAME)};
#undef TARE_NAME
#undef TARE_ENTRY_NAME
  return kNames[static_cast<int>(routine)];
}

std::string_view name_of(Fold fold) {
  static constexpr std::string_view kNames[] = {"Sum", "Product", "Min", "Max"};
  return kNames[static_cast<int>(fold)];
}

}  // namespace tare::kernel
