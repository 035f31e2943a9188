// WebAssembly cannot switch stacks, so the host either gives it a large one or lowers the limits.
#include "support/platform/large_stack.h"

namespace tare {

void on_large_stack(const std::function<void()>& work) { work(); }

void on_callers_stack(const std::function<void()>& work) { work(); }

}  // namespace tare
