// Writes a kernel as one LLVM function, in explicit vectors.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

#include "runtime/engine/core/engine.h"

namespace tare::jit {

using KernelFunction = void (*)(const KernelCall* call);

// One of the processor's vectors holds `lanes` floats. With `fixed`, it writes a `NativeFunction`.
void emit_kernel(const kernel::Kernel& kernel, const std::string& name, int lanes,
                 const FixedCall* fixed, llvm::Module& module);

}  // namespace tare::jit
