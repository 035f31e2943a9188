// Lets work that follows long chains of definitions recurse, whatever stack its caller has.
#pragma once

#include <functional>

namespace tare {

// Runs `work` on this thread, on a stack that fits `limits::kDefinitionDepth`, and passes on what
// it throws. A call from inside such work just runs it.
void on_large_stack(const std::function<void()>& work);

// From inside such work, runs `work` back where it was started, in that floating-point mode. A
// host's callbacks need this: runtimes such as Mono's expect their code on the thread's own stack.
void on_callers_stack(const std::function<void()>& work);

}  // namespace tare
