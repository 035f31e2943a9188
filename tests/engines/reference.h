// The plainest reading of the kernel IR, one position at a time, to hold the engines to.
#pragma once

#include "runtime/engine/core/engine.h"

namespace tare {

void run_reference(const kernel::Kernel& kernel, const KernelCall& call);

}  // namespace tare
