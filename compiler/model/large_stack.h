// Lets work that follows long chains of definitions recurse, whatever stack its caller has.
#pragma once

#include <functional>

namespace tare {

// Runs `work` on this thread, on a stack that fits `limits::kDefinitionDepth`, and passes on what
// it throws. A call from inside such work just runs it.
void on_large_stack(const std::function<void()>& work);

}  // namespace tare
