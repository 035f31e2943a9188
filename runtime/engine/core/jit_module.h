// What `libtare_jit.so` offers to `load_jit`. No exception crosses between the two, since they need
// not share a C++ runtime: on failure, `problem` says why.
#pragma once

#include <memory>
#include <string>

#include "runtime/engine/core/engine.h"

namespace tare {

class JitModule {
 public:
  virtual ~JitModule() = default;
  virtual std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel,
                                              std::string& problem) noexcept = 0;
  virtual std::string listing(const kernel::Kernel& kernel, Listing kind,
                              std::string& problem) noexcept = 0;
  virtual std::unique_ptr<NativeFunction> prepare_function(const kernel::Kernel& kernel,
                                                           const FixedCall& call,
                                                           std::string& problem) noexcept = 0;
  virtual int lanes() const noexcept = 0;
};

// The module's only symbol. The caller owns the result, which is null on failure.
extern "C" [[gnu::visibility("default")]] JitModule* tare_jit_open(int lanes,
                                                                   std::string& problem) noexcept;

}  // namespace tare
